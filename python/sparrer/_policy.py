"""A brain as a plain function, for a loop of your own."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from . import _core, _worlds
from ._arguments import Brain, is_text
from ._errors import as_sparrer_error, warn
from ._role_world import Action, RoleWorld, role_json, status_codes


class Policy:
    """Call it once in each period of its role, and `reset` it before each episode.

    For a Gymnasium environment it takes an observation, and gives an action of the action space. For any other world it
    takes a dict of senses, and gives a list of `Action`. `world` is as for `run`, or a role table; a built-in role needs none.
    """

    def __init__(
        self,
        brain: Brain,
        world: Any = None,
        *,
        options: Mapping[str, Any] | None = None,
        tactic: str | None = None,
        params: Mapping[str, float | bool | str] | None = None,
    ) -> None:
        self._again = partial(Policy, brain, world, options=options, tactic=tactic, params=params)
        self._spaces, role = None, role_json(world) if isinstance(world, Mapping) else None
        if world is not None and role is None and not options:
            # A class that states its role need not be constructed.
            table = getattr(_worlds.factory_of(world) if isinstance(world, str) else world, "role", None)
            role = role_json(table) if isinstance(table, Mapping) else None
        if world is not None and role is None:
            is_instance = not (isinstance(world, str) or callable(world))
            made = _worlds.instance((lambda: world) if is_instance else _worlds.factory_of(world), dict(options or {}))
            self._spaces, role = None if isinstance(made, RoleWorld) else made.spaces, made.role
            if not is_instance and hasattr(made.world, "close"):
                made.world.close()
        with as_sparrer_error():
            self._brain = _core.Policy(os.fspath(brain), is_text(brain), role)
            if tactic is not None:
                self._brain.set_tactic(tactic)
            for name, value in (params or {}).items():
                self._brain.set_param(name, str(value).lower() if isinstance(value, bool) else str(value))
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
        if self._spaces:
            self._spaces.reset()

    def __call__(self, senses: Any) -> Any:
        with as_sparrer_error():
            calls = self._brain.update(
                self._spaces.senses(senses) if self._spaces else senses, status_codes(self._actions)
            )
        if not self.warnings and self._brain.skipped():
            self.warnings = ["the brain computes values that are not finite, so some actions or memories are skipped"]
            warn(self.warnings)
        if self._spaces:
            return self._spaces.action(calls)
        self._actions = [Action(*call) for call in calls]
        return list(self._actions)

    @property
    def goal(self) -> str | None:
        """The name of the goal that runs."""
        return self._brain.goal()
