import java.io.*;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import robocode.control.events.*;

/** Plays Twin against Crazy with no bridge, and prints its score for each seed that it reads. */
public final class Bare {
    public static void main(String[] words) throws Exception {
        Scanner seeds = new Scanner(new FileInputStream(FileDescriptor.in));
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
        Arena arena = new Arena();
        while (seeds.hasNextLong()) {
            CompletableFuture<Integer> score = new CompletableFuture<>();
            arena.begin("sparrer.Twin*", "sample.Crazy", 2, seeds.nextLong(), new BattleAdaptor() {
                @Override
                public void onBattleCompleted(BattleCompletedEvent event) {
                    score.complete(event.getIndexedResults()[0].getScore());
                }
            });
            out.println(score.get());
        }
        Runtime.getRuntime().halt(0);
    }
}
