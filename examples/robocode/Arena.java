import java.io.File;
import java.lang.reflect.Field;
import java.util.Random;
import robocode.control.*;
import robocode.control.events.IBattleListener;

/** Robocode's engine, with battles that repeat. */
final class Arena {
    static final int WIDTH = 800;
    static final int HEIGHT = 600;

    private final RobocodeEngine engine;
    private IBattleListener listener;

    Arena() {
        // The engine logs to standard output as it loads.
        System.setOut(System.err);
        RobocodeEngine.setLogMessagesEnabled(false);
        engine = new RobocodeEngine(new File(System.getProperty("home")));
        engine.getLocalRepository();
    }

    /** Ends any battle that goes on, and begins one. A robot that was compiled here has a star after its name. */
    void begin(String red, String blue, int rounds, long seed, IBattleListener next) throws ReflectiveOperationException {
        if (listener != null) {
            engine.removeBattleListener(listener);
            engine.abortCurrentBattle();
            engine.waitTillBattleOver();
        }
        engine.addBattleListener(listener = next);
        RandomFactory.resetDeterministic(seed);
        // Robocode does not seed Math.random(), which the samples use.
        Field shared = Class.forName("java.lang.Math$RandomNumberGeneratorHolder").getDeclaredField("randomNumberGenerator");
        shared.setAccessible(true);
        ((Random) shared.get(null)).setSeed(seed);
        RobotSpecification[] robots = engine.getLocalRepository(red + "," + blue);
        if (robots.length != 2) {
            throw new IllegalArgumentException("Robocode lacks " + red + " or " + blue);
        }
        engine.runBattle(new BattleSpecification(rounds, new BattlefieldSpecification(WIDTH, HEIGHT), robots), false);
    }
}
