"""SlimeVolley (Ha, 2020) as a PettingZoo environment. Install it with: pip install slimevolleygym opencv-python-headless"""

from typing import Any

import numpy as np
import slimevolleygym
from gymnasium import spaces

AGENTS = ["right", "left"]
HALF_COURT, GROUND, NET = 24.0, 1.5, 3.5
By = dict[str, Any]


class Volley:
    metadata = {"name": "slime"}
    possible_agents = AGENTS
    backdrop = {
        "board": [[-HALF_COURT, GROUND], [HALF_COURT, 20]],
        "marks": [{"polygon": [[-0.5, GROUND], [-0.5, NET], [0.5, NET], [0.5, GROUND]]}],
        "looks": [
            {"shape": "slime", "glyph": "dot", "radius": 1.5},
            {"shape": "ball", "glyph": "dot", "radius": 0.5, "colour": "#ffc857"},
        ],
        "trail": 0.5,
    }

    def __init__(self) -> None:
        self.game = slimevolleygym.SlimeVolleyEnv()
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> spaces.Box:
        return spaces.Box(-np.inf, np.inf, (12,), np.float64)

    def action_space(self, agent: str) -> spaces.MultiBinary:
        return spaces.MultiBinary(3)

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[By, By]:
        self.game.seed(seed)
        self.agents, seen = list(AGENTS), self.game.reset()
        return {"right": seen, "left": self.game.game.agent_left.getObservation()}, {agent: {} for agent in AGENTS}

    def step(self, actions: By) -> tuple[By, By, By, By, By]:
        seen, point, is_over, info = self.game.step(actions["right"], actions["left"])
        is_late = is_over and self.game.t >= self.game.t_limit
        self.agents = [] if is_over else self.agents
        ends = dict.fromkeys(AGENTS, is_over and not is_late), dict.fromkeys(AGENTS, is_late)
        infos: By = {agent: {} for agent in AGENTS}
        return {"right": seen, "left": info["otherObs"]}, {"right": point, "left": -point}, *ends, infos

    def draw_marks(self) -> By:
        court = self.game.game
        slimes = [court.agent_right, court.agent_left]
        entities = [{"id": seat, "shape": "slime", "x": it.x, "y": it.y} for seat, it in enumerate(slimes)]
        lives = [
            {"point": [x, 18], "side": side, "label": f"lives: {slime.life}"}
            for x, side, slime in zip([12, -12], AGENTS, slimes, strict=True)
        ]
        return {
            "entities": [*entities, {"id": 2, "shape": "ball", "x": court.ball.x, "y": court.ball.y}],
            "marks": lives,
        }


parallel_env = Volley
