"""A side's role from its spaces, and a seat that goes from observations to senses, and from commands to actions."""

from collections.abc import Mapping
from typing import Any

from gymnasium import spaces

from ._controls import Allowed, Controls
from ._own_players import Play
from ._sensors import Sensors, period_of
from ._spaces import Space
from ._states import WAITS, Advice, Call

MASK = "action_mask"


def split_period(sensors: Any) -> tuple[Any, float | None]:
    if not isinstance(sensors, Mapping):
        return sensors, None
    return {key: value for key, value in sensors.items() if key != "dt"}, period_of(
        "options.sensors", sensors.get("dt")
    )


class Spaces:
    """`sensors` and `actions` are each an option's key and its value."""

    def __init__(
        self,
        pair: tuple[Space, Space],
        sensors: tuple[str, Any],
        actions: tuple[str, Any],
        period: float | None,
        *,
        is_masked: bool = False,
        first_id: int = 1,
    ) -> None:
        observations, self.is_masked, self.controls = pair[0], is_masked, Controls(pair[1], *actions)
        #: The one part of an observation that there is beside its mask.
        self.part: str | None = None
        if is_masked and isinstance(observations, spaces.Dict) and MASK in observations.spaces:
            others = {key: part for key, part in observations.spaces.items() if key != MASK}
            self.part = next(iter(others)) if len(others) == 1 else None
            observations = others[self.part] if self.part else spaces.Dict(others)
        flags = [f"can_{name}" for name in self.controls.choices if is_masked]
        self.sensors = Sensors(observations, *sensors, period, flags, first_id)
        self.role = {**self.sensors.role, "actions": self.controls.rows}


class Seat:
    """For one episode. With a policy, no brain is asked."""

    def __init__(self, own: Spaces, policy: Play | None = None) -> None:
        self._spaces, self._policy, self._values = own, policy, list(own.controls.first)
        self._observation: Any = None
        self._allowed: Allowed | None = None

    def sense(self, observation: Any, info: Any = None) -> Any:
        own, self._observation = self._spaces, observation
        if self._policy is not None:
            return WAITS
        if info is None and not own.is_masked:
            self._allowed = None
            return own.sensors.read(observation)
        is_in_observation = own.is_masked and isinstance(observation, Mapping) and MASK in observation
        mask = observation[MASK] if is_in_observation else info.get(MASK) if info else None
        allowed = self._allowed = None if mask is None else own.controls.allowed(mask)
        if not own.is_masked:
            return own.sensors.read(observation)
        flags = [float(allowed is None or value in allowed[0]) for value in own.controls.choices.values()]
        return own.sensors.read(observation[own.part] if own.part else observation, flags)

    def act(self, calls: list[Call]) -> Any:
        if self._policy is not None:
            return self._policy(self._observation)
        return self._spaces.controls.action(self._values, calls, self._allowed)

    def advice(self, teacher: Play) -> Advice:
        return self._spaces.controls.commands(teacher(self._observation))
