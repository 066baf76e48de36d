import java.util.*;
import java.util.concurrent.*;
import robocode.BattleResults;
import robocode.control.events.*;
import robocode.control.snapshot.*;

/** One episode. Robocode runs it on threads of its own, and waits in each turn until its puppets have their commands. */
final class Battle extends BattleAdaptor {
    static final String[] SIDES = {"red", "blue"};
    private static final int WIDTH_OF_BAR = 200;
    private static final Map<String, Object> OVER = Map.of();

    /** Each is a puppet's place among the puppets, and its senses. */
    private final BlockingQueue<Map.Entry<Integer, Map<String, Object>>> reports = new LinkedBlockingQueue<>();
    private final List<BlockingQueue<Map<String, Double>>> commands = new ArrayList<>();
    private final List<Integer> puppetSeats = new ArrayList<>();
    private final List<Map<String, Object>> events = new ArrayList<>();
    private final Map<List<Integer>, Integer> bulletIds = new HashMap<>();
    private final int rounds;
    /** Robocode takes it after the robots have decided, so the map is one turn behind their senses. */
    private volatile ITurnSnapshot snapshot;
    private volatile BattleResults[] results;

    /** A seat with no bot gets a puppet. */
    Battle(Arena arena, long seed, String[] bots, int rounds) throws ReflectiveOperationException {
        this.rounds = rounds;
        String[] robots = new String[2];
        for (int seat = 0; seat < 2; seat++) {
            robots[seat] = bots[seat] == null ? "sparrer.Puppet*" : "sample." + bots[seat];
            if (bots[seat] == null) {
                puppetSeats.add(seat);
                commands.add(new LinkedBlockingQueue<>());
            }
        }
        // Robots have class loaders of their own, so they can share only the JDK's types.
        System.getProperties().put("sparrer.queues", List.of(reports, commands));
        arena.begin(robots[0], robots[1], rounds, seed, this);
    }

    /** Lets its puppets go, so that it can be aborted. */
    void abandon() {
        commands.forEach(queue -> queue.add(Map.of("leave", 1.0)));
    }

    Map<String, Object> first() throws InterruptedException {
        return puppetSeats.isEmpty() ? Map.of("senses", List.of("waits", "waits")) : nextState();
    }

    Map<String, Object> step(List<Map<String, Double>> bySeat) throws InterruptedException {
        for (int puppet = 0; puppet < commands.size(); puppet++) {
            commands.get(puppet).add(bySeat.get(puppetSeats.get(puppet)));
        }
        return nextState();
    }

    private Map<String, Object> nextState() throws InterruptedException {
        Object[] senses = {"waits", "waits"};
        for (int heard = 0; heard < Math.max(1, puppetSeats.size()); heard++) {
            Map.Entry<Integer, Map<String, Object>> report = reports.take();
            if (report.getValue() == OVER) {
                return Map.of("end", "over", "events", takeEvents());
            }
            senses[puppetSeats.get(report.getKey())] = report.getValue();
        }
        return Map.of("senses", senses, "events", takeEvents());
    }

    private synchronized List<Map<String, Object>> takeEvents() {
        List<Map<String, Object>> taken = List.copyOf(events);
        events.clear();
        return taken;
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        snapshot = event.getStartSnapshot();
    }

    @Override
    public synchronized void onTurnEnded(TurnEndedEvent event) {
        IRobotSnapshot[] before = snapshot.getRobots();
        snapshot = event.getTurnSnapshot();
        for (IBulletSnapshot bullet : snapshot.getBullets()) {
            if (bullet.getState() == BulletState.HIT_VICTIM && bullet.getFrame() == 0) {
                events.add(Map.of("kind", "damage", "actor", bullet.getOwnerIndex(), "target", bullet.getVictimIndex()));
            }
        }
        for (int seat = 0; seat < 2; seat++) {
            if (before[seat].getState().isAlive() && snapshot.getRobots()[seat].getState().isDead()) {
                events.add(Map.of("kind", "round won", "actor", 1 - seat, "target", seat));
            }
        }
    }

    @Override
    public void onBattleCompleted(BattleCompletedEvent event) {
        results = event.getIndexedResults();
        reports.add(Map.entry(0, OVER));
    }

    /** A battle that was cut short has its scores so far. */
    Map<String, Double> metrics() {
        double[] scores = new double[2];
        double[] wins = new double[2];
        for (int seat = 0; seat < 2; seat++) {
            IScoreSnapshot soFar = snapshot.getRobots()[seat].getScoreSnapshot();
            scores[seat] = results != null ? results[seat].getScore() : soFar.getTotalScore() + soFar.getCurrentScore();
            wins[seat] = results != null ? results[seat].getFirsts() : soFar.getTotalFirsts();
        }
        Map<String, Double> metrics = new HashMap<>();
        for (int seat = 0; seat < 2; seat++) {
            double all = scores[0] + scores[1];
            metrics.put(SIDES[seat] + ".score", scores[seat]);
            metrics.put(SIDES[seat] + ".energy", snapshot.getRobots()[seat].getEnergy());
            metrics.put(SIDES[seat] + ".share", all > 0 ? scores[seat] / all : 0.5);
            metrics.put(SIDES[seat] + ".won", 0.5 + (wins[seat] - wins[1 - seat]) / (2 * rounds));
        }
        return metrics;
    }

    Map<String, Object> drawing() {
        List<Object> entities = new ArrayList<>();
        List<Object> marks = new ArrayList<>();
        for (IRobotSnapshot robot : snapshot.getRobots()) {
            if (robot.getState().isAlive()) {
                double x = robot.getX(), y = robot.getY(), gun = robot.getGunHeading();
                String side = SIDES[robot.getRobotIndex()];
                entities.add(Map.of("id", robot.getRobotIndex(), "shape", "tank", "x", x, "y", y, "heading", robot.getBodyHeading()));
                marks.add(Map.of("line", List.of(rounded(x, y), rounded(x + 34 * Math.sin(gun), y + 34 * Math.cos(gun))), "side", side));
                double left = 20 + (WIDTH_OF_BAR + 360) * robot.getRobotIndex();
                marks.add(Map.of("line", List.of(rounded(left, -14), rounded(left + WIDTH_OF_BAR * Math.min(robot.getEnergy(), 100) / 100, -14)),
                    "side", side, "label", "energy " + Math.round(robot.getEnergy())));
            }
        }
        for (IBulletSnapshot bullet : snapshot.getBullets()) {
            if (bullet.getState() == BulletState.MOVING) {
                int id = bulletIds.computeIfAbsent(List.of(snapshot.getRound(), bullet.getOwnerIndex(), bullet.getBulletId()), key -> 2 + bulletIds.size());
                entities.add(Map.of("id", id, "shape", "bullet", "side", SIDES[bullet.getOwnerIndex()], "x", bullet.getX(), "y", bullet.getY(), "heading", bullet.getHeading()));
            }
        }
        return Map.of("entities", entities, "marks", marks);
    }

    private static List<Long> rounded(double x, double y) {
        return List.of(Math.round(x), Math.round(y));
    }
}
