package sparrer;

import static robocode.util.Utils.normalAbsoluteAngle;
import static robocode.util.Utils.normalRelativeAngle;

import java.util.*;
import java.util.concurrent.BlockingQueue;
import robocode.*;

/** The robot that a brain plays. It knows only what any robot can, and does only what it is told. */
public class Puppet extends AdvancedRobot {
    private static final double HALF_SIZE = 18;

    private ScannedRobotEvent scan;
    private double enemyX, enemyY;
    private long enemyFiredAt = -1;
    private boolean isDead;

    @Override
    @SuppressWarnings("unchecked")
    public void run() {
        List<Object> queues = (List<Object>) System.getProperties().get("sparrer.queues");
        int place = getName().endsWith("(2)") ? 1 : 0;
        var reports = (BlockingQueue<Map.Entry<Integer, Map<String, Object>>>) queues.get(0);
        var commands = ((List<BlockingQueue<Map<String, Double>>>) queues.get(1)).get(place);
        setAdjustGunForRobotTurn(true);
        setAdjustRadarForGunTurn(true);
        // Robocode starts its robots one by one, so neither may wait for the other before this.
        execute();
        try {
            while (!isDead && getOthers() > 0) {
                reports.add(Map.entry(place, senses()));
                Map<String, Double> told = commands.take();
                if (told.containsKey("leave")) {
                    commands.add(told);
                    return;
                }
                told.forEach(this::obey);
                execute();
            }
        } catch (InterruptedException aborted) {
            Thread.currentThread().interrupt();
        }
    }

    private void obey(String action, double value) {
        switch (action) {
            case "drive" -> {
                setMaxVelocity(Math.abs(value));
                setAhead(100 * Math.signum(value));
            }
            case "face" -> setTurnRightRadians(normalRelativeAngle(value - getHeadingRadians()));
            case "aim" -> setTurnGunRightRadians(normalRelativeAngle(value - getGunHeadingRadians()));
            case "look" -> setTurnRadarRightRadians(normalRelativeAngle(value - getRadarHeadingRadians()));
            default -> {
                if (value >= Rules.MIN_BULLET_POWER) {
                    setFire(value);
                }
            }
        }
    }

    private Map<String, Object> senses() {
        double x = getX(), y = getY(), heading = getHeadingRadians();
        double east = getBattleFieldWidth() / 2 - x, north = getBattleFieldHeight() / 2 - y;
        Map<String, Object> senses = new HashMap<>(Map.of(
            "self.x", x, "self.y", y, "self.heading", heading, "self.speed", getVelocity(), "self.energy", getEnergy(),
            "gun.heading", getGunHeadingRadians(), "gun.heat", getGunHeat(), "radar.heading", getRadarHeadingRadians()));
        senses.putAll(Map.of("wall.ahead", toWall(heading), "wall.behind", toWall(heading + Math.PI),
            "centre.bearing", normalAbsoluteAngle(Math.atan2(east, north)), "centre.range", Math.hypot(east, north)));
        if (scan != null) {
            double bearing = normalAbsoluteAngle(Math.atan2(enemyX - x, enemyY - y));
            senses.put("enemy", Map.of(
                "x", enemyX, "y", enemyY, "range", Math.hypot(enemyX - x, enemyY - y), "bearing", bearing,
                "heading", scan.getHeadingRadians(), "speed", scan.getVelocity(), "energy", scan.getEnergy(),
                "drift", scan.getVelocity() * Math.sin(scan.getHeadingRadians() - bearing),
                "age", getTime() - scan.getTime(), "fired", enemyFiredAt == getTime()));
        }
        return senses;
    }

    private double toWall(double heading) {
        return Math.min(along(getX(), getBattleFieldWidth(), Math.sin(heading)), along(getY(), getBattleFieldHeight(), Math.cos(heading)));
    }

    private static double along(double at, double size, double step) {
        return Math.max(0, (step > 0 ? size - HALF_SIZE - at : at - HALF_SIZE)) / Math.max(Math.abs(step), 1e-9);
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent seen) {
        double bearing = getHeadingRadians() + seen.getBearingRadians();
        double drop = scan == null ? 0 : scan.getEnergy() - seen.getEnergy();
        if (drop >= Rules.MIN_BULLET_POWER - 1e-9 && drop <= Rules.MAX_BULLET_POWER + 1e-9) {
            enemyFiredAt = getTime();
        }
        scan = seen;
        enemyX = getX() + seen.getDistance() * Math.sin(bearing);
        enemyY = getY() + seen.getDistance() * Math.cos(bearing);
    }

    @Override
    public void onDeath(DeathEvent death) {
        isDead = true;
    }
}
