"""A brain as a plain function, for a loop of your own."""

import os
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _core, _lookup, _worlds
from ._arguments import Brain, is_text
from ._class_world import Action, status_codes
from ._errors import SparrerError, as_sparrer_error, warn
from ._states import as_json

if TYPE_CHECKING:
    from ._seats import Seat, Spaces


def _role_in(world: Any, side: str | None, options: dict[str, Any]) -> "tuple[str, Spaces | None]":
    """Its table as JSON, and the spaces that it was made from."""
    table = world if isinstance(world, Mapping) else None
    if table is None and not options:
        # A class that states its role need not be constructed.
        table = getattr(_lookup.factory_of(world) if isinstance(world, str) else world, "role", None)
    if isinstance(table, Mapping):
        return _core.whole_role(as_json(dict(table)), "agent"), None
    is_instance = not (isinstance(world, str) or callable(world))
    made = _worlds.instance((lambda: world) if is_instance else _lookup.factory_of(world), options)
    if not is_instance and hasattr(made.world, "close"):
        made.world.close()
    roles = {row["name"]: row["role"] for row in made.description["sides"]}
    if (side := side or next(iter(roles))) not in roles:
        raise SparrerError(f"this world has no side `{side}`; choose from: {', '.join(roles)}")
    return _core.whole_role(as_json(roles[side]), side), getattr(made, "spaces", {}).get(side)


class Policy:
    """Call it once in each period of its role, and `reset` it before each episode.

    For an environment it takes an observation, and gives an action of the action space. For any other world it
    takes a dict of senses, and gives a list of `Action`. `world` is as for `run`, or a role table; a built-in role needs none.
    """

    def __init__(
        self,
        brain: Brain,
        world: Any = None,
        *,
        side: str | None = None,
        options: Mapping[str, Any] | None = None,
        tactic: str | None = None,
        params: Mapping[str, float | bool | str] | None = None,
    ) -> None:
        self._again = partial(Policy, brain, world, side=side, options=options, tactic=tactic, params=params)
        with as_sparrer_error():
            self._spaces: Spaces | None
            role, self._spaces = (None, None) if world is None else _role_in(world, side, dict(options or {}))
            self._brain = _core.Policy(os.fspath(brain), is_text(brain), role)
            if tactic is not None:
                self._brain.set_tactic(tactic)
            for name, value in (params or {}).items():
                self._brain.set_param(name, str(value).lower() if isinstance(value, bool) else str(value))
        self._seat = self._new_seat()
        self._actions: list[Action] = []
        #: Those of this episode.
        self.warnings: list[str] = []

    def __reduce__(self) -> tuple[Any, tuple[()]]:
        """A copy starts afresh."""
        return self._again, ()

    def reset(self, seed: int = 0) -> None:
        """Forgets its memories and goals. The seed picks what the brain leaves to chance."""
        self._brain.reset(seed)
        self._actions, self.warnings = [], []
        self._seat = self._new_seat()

    def _new_seat(self) -> "Seat | None":
        if self._spaces is None:
            return None
        from ._seats import Seat

        return Seat(self._spaces)

    def __call__(self, senses: Any, info: Mapping[str, Any] | None = None) -> Any:
        """`info` is needed only where it holds the action mask."""
        with as_sparrer_error():
            calls = self._brain.update(
                self._seat.sense(senses, info) if self._seat else senses, status_codes(self._actions)
            )
        if not self.warnings and self._brain.skipped():
            self.warnings = ["the brain computes values that are not finite, so some actions or memories are skipped"]
            warn(self.warnings)
        if self._seat:
            return self._seat.act(calls)
        self._actions = [Action(name, arguments) for name, arguments, _ in calls]
        return list(self._actions)

    @property
    def goal(self) -> str | None:
        """The name of the goal that runs."""
        return self._brain.goal()
