package sparrer;

import static robocode.util.Utils.*;

import robocode.*;

/** twin.spar as an ordinary robot. */
public class Twin extends AdvancedRobot {
    private double[] enemy;

    @Override
    public void run() {
        setAdjustGunForRobotTurn(true);
        setAdjustRadarForGunTurn(true);
        execute();
        while (getOthers() > 0) {
            setMaxVelocity(getEnergy() > 80 ? 6 : 3);
            setAhead(100);
            setTurnRightRadians(1);
            setTurnRadarRightRadians(1);
            if (enemy != null) {
                double bearing = normalAbsoluteAngle(Math.atan2(enemy[0] - getX(), enemy[1] - getY()));
                setTurnGunRightRadians(normalRelativeAngle(bearing - getGunHeadingRadians()));
                setFire(2);
            }
            execute();
        }
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent seen) {
        double bearing = getHeadingRadians() + seen.getBearingRadians();
        enemy = new double[] {getX() + seen.getDistance() * Math.sin(bearing), getY() + seen.getDistance() * Math.cos(bearing)};
    }
}
