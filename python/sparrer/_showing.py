"""What an environment shows of itself: the marks that it draws, or else the picture that it renders."""

import math
import os
import threading
from typing import Any

import numpy as np

from ._states import Frame, as_json

WIDEST = 480
#: Many environments render through pygame, which is not for two threads at once.
_rendering = threading.Lock()


def frame_of(pixels: Any) -> Frame | None:
    if pixels is None:
        return None
    pixels = np.asarray(pixels)
    if pixels.ndim != 3 or pixels.shape[2] < 3 or pixels.dtype != np.uint8 or pixels.size == 0:
        raise ValueError("a picture must be an array of uint8, by height, width, and red, green and blue")
    step = min(math.ceil(max(pixels.shape[:2]) / WIDEST), *pixels.shape[:2])
    height, width = (side // step for side in pixels.shape[:2])
    parts = (pixels[down::step, right::step, :3][:height, :width] for down in range(step) for right in range(step))
    total = sum(parts, np.zeros((height, width, 3), np.uint32))
    return (total // step**2).astype(np.uint8).tobytes(), width, height


class Shown:
    def __init__(self, env: Any) -> None:
        self.world, inner = env, getattr(env, "unwrapped", env)
        # A wrapper need not pass an attribute on.
        layers = [env]
        while hasattr(layers[-1], "env") and layers[-1] is not inner:
            layers.append(layers[-1].env)
        self._drawer = next((layer for layer in [*layers, inner] if hasattr(type(layer), "draw_marks")), None)
        has_mode = "rgb_array" in getattr(inner, "metadata", {}).get("render_modes", ())
        # MuJoCo can end the whole process where it finds no display.
        is_safe = not hasattr(inner, "mujoco_renderer") or "MUJOCO_GL" in os.environ
        self._renderer = inner if has_mode and is_safe and getattr(inner, "render_mode", None) != "human" else None

    def shows(self) -> dict[str, Any]:
        """Its part of a description."""
        offers = ["draw"] if self._drawer else ["render"] if self._renderer else []
        return {"offers": offers, "backdrop": getattr(self._drawer, "backdrop", {})}

    def draw(self) -> str:
        return as_json(self._drawer and self._drawer.draw_marks())

    def render(self) -> Frame | None:
        """The mode is set only meanwhile, since some environments step otherwise when they have one."""
        if (inner := self._renderer) is None:
            return None
        unset = [name for name in ("SDL_VIDEODRIVER", "SDL_AUDIODRIVER") if name not in os.environ]
        with _rendering:
            usual, inner.render_mode = getattr(inner, "render_mode", None), "rgb_array"
            os.environ.update(dict.fromkeys(unset, "dummy"))
            try:
                return frame_of(inner.render())
            except Exception:  # noqa: BLE001  (with no picture, as where pygame is missing, pages show plots)
                self._renderer = None
                return None
            finally:
                inner.render_mode = usual
                for name in unset:
                    os.environ.pop(name, None)
