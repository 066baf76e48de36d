import com.google.gson.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/** Answers Sparrer's protocol, with one battle for each episode. */
public final class Server {
    private static final List<String> SAMPLES =
        List.of("Corners", "Crazy", "Fire", "MyFirstRobot", "RamFire", "SpinBot", "TrackFire", "Tracker", "VelociRobot", "Walls");
    private static final Gson JSON = new Gson();

    private final Arena arena = new Arena();
    private int rounds = 1;
    private Battle battle;

    public static void main(String[] words) throws IOException {
        // The engine replaces System.in and System.out.
        BufferedReader requests = new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
        OutputStream answers = new FileOutputStream(FileDescriptor.out);
        Server server = new Server();
        for (String line; (line = requests.readLine()) != null; ) {
            Object answer;
            try {
                answer = server.answer(JsonParser.parseString(line).getAsJsonObject());
            } catch (Exception failure) {
                answer = Map.of("error", failure.toString());
            }
            answers.write((JSON.toJson(answer) + "\n").getBytes(StandardCharsets.UTF_8));
        }
        Runtime.getRuntime().halt(0);
    }

    private Object answer(JsonObject request) throws Exception {
        JsonObject episode = request.has("episodes") ? request.getAsJsonArray("episodes").get(0).getAsJsonObject() : null;
        return switch (request.get("call").getAsString()) {
            case "describe" -> describe(request.getAsJsonObject("options"));
            case "reset" -> Map.of("episodes", List.of(reset(episode)));
            case "step" -> Map.of("episodes", List.of(step(episode)));
            case "measure" -> Map.of("metrics", battle.metrics());
            case "draw" -> battle.drawing();
            default -> Map.of("error", "unknown call");
        };
    }

    private Object describe(JsonObject options) throws IOException {
        String given = options.has("rounds") ? options.remove("rounds").toString() : "1";
        if (options.size() > 0 || !given.matches("[1-9][0-9]{0,2}")) {
            return Map.of("error", "the only option is `rounds`, from 1 to 999");
        }
        rounds = Integer.parseInt(given);
        JsonElement role = JsonParser.parseString(Files.readString(Path.of("tank.role.json")));
        List<Object> sides = new ArrayList<>();
        List<Object> metrics = new ArrayList<>();
        for (String side : Battle.SIDES) {
            sides.add(Map.of("name", side, "role", role, "maximize", side + ".share", "bots", SAMPLES));
            metrics.add(Map.of("name", side + ".share", "meaning", "its share of both robots' scores", "bounds", List.of(0, 1)));
            metrics.add(Map.of("name", side + ".won", "meaning", "the share of rounds that it won, where a draw is a half", "bounds", List.of(0, 1)));
            metrics.add(Map.of("name", side + ".score", "meaning", "its score, by Robocode's rules"));
            metrics.add(Map.of("name", side + ".energy", "meaning", "what it has left after the last round"));
        }
        Object looks = List.of(Map.of("shape", "tank", "glyph", "arrow", "sensed_as", List.of("enemy")), Map.of("shape", "bullet", "glyph", "missile"));
        Object board = List.of(List.of(0, 0), List.of(Arena.WIDTH, Arena.HEIGHT));
        Object backdrop = Map.of("board", board, "room", 36, "axes", "compass", "looks", looks, "pace", 30, "trail", 30);
        return Map.of("protocol", 1, "sides", sides, "metrics", metrics, "backdrop", backdrop, "offers", List.of("draw"));
    }

    private Object reset(JsonObject episode) throws Exception {
        if (battle != null) {
            battle.abandon();
        }
        battle = new Battle(arena, episode.get("seed").getAsLong(), JSON.fromJson(episode.get("bots"), String[].class), rounds);
        return battle.first();
    }

    private Object step(JsonObject episode) throws InterruptedException {
        List<Map<String, Double>> bySeat = List.of(new HashMap<>(), new HashMap<>());
        for (JsonElement issued : episode.getAsJsonArray("actions")) {
            JsonObject action = issued.getAsJsonObject();
            bySeat.get(action.get("seat").getAsInt()).put(action.get("name").getAsString(), action.getAsJsonArray("arguments").get(0).getAsDouble());
        }
        return battle.step(bySeat);
    }
}
