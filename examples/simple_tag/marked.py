"""`simple_tag` with marks, so that its replays have a map with names in place of its own pictures."""

from typing import Any

from mpe2 import simple_tag_v4
from pettingzoo.utils import BaseParallelWrapper


class Marked(BaseParallelWrapper):  # type: ignore[misc]
    backdrop = {"board": [[-1, -1], [1, 1]], "room": 0.3, "trail": 0.8}

    def draw_marks(self) -> dict[str, Any]:
        world = self.unwrapped.world
        places = [agent.state.p_pos for agent in world.agents]
        return {
            "entities": [{"id": seat, "shape": "player", "x": x, "y": y} for seat, (x, y) in enumerate(places)],
            "marks": [{"circle": obstacle.state.p_pos, "radius": obstacle.size} for obstacle in world.landmarks],
        }


def parallel_env(**options: Any) -> Marked:
    return Marked(simple_tag_v4.parallel_env(**options))
