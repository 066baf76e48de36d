"""Virtual opponents for training simulations and games: written as goals, finished by evolution."""

import importlib.util as _util
from collections.abc import Sequence as _Sequence
from functools import partial as _partial
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _core, _lookup, _worlds
from ._api import check, check_world, compare, debrief, evolve, explain, exploit, imitate, import_tree, run
from ._arguments import Brain as _Brain
from ._arguments import Settings as _Settings
from ._class_world import Action, World
from ._errors import SparrerError, SparrerWarning
from ._policy import Policy
from ._results import Check, Comparison, Debrief, Episode, Evolution, Explanation, Exploitation, Imitation
from ._scores import Condition, League, Scores, Stalling, Trick
from ._task import Progress

if _TYPE_CHECKING:
    from ._parallel import ParallelEnv

__version__: str = _core.__version__
__all__ = [
    "Action",
    "Check",
    "Comparison",
    "Condition",
    "Debrief",
    "Episode",
    "Evolution",
    "Explanation",
    "Exploitation",
    "Imitation",
    "League",
    "Policy",
    "Progress",
    "Scores",
    "SparrerError",
    "SparrerWarning",
    "Stalling",
    "Trick",
    "World",
    "check",
    "check_world",
    "compare",
    "debrief",
    "evolve",
    "explain",
    "exploit",
    "imitate",
    "import_tree",
    "parallel_env",
    "run",
]


def parallel_env(
    scenario: str = "air",
    *,
    players: str | _Sequence[str] | None = None,
    opponent: _Brain | None = None,
    settings: _Settings = None,
    reward: str | None = None,
    render_mode: str | None = None,
) -> "ParallelEnv":
    """A PettingZoo environment. `players` are sides or seats, and the first side if left out."""
    _lookup.require("pettingzoo")
    from ._parallel import ParallelEnv

    return ParallelEnv(scenario, players, opponent, settings, reward, render_mode)


def _register() -> None:
    for kind in _lookup.FINDERS:
        _core.register(kind, _partial(_worlds.make, kind))
    if _util.find_spec("gymnasium"):
        import gymnasium

        for name, scenario in [("sparrer/Hunt-v0", "hunt"), ("sparrer/Air-v0", "duel")]:
            vector = "sparrer._envs:VectorEnv"
            gymnasium.register(name, "sparrer._envs:Env", vector_entry_point=vector, kwargs={"scenario": scenario})


_register()
