"""A GPU crowd simulator in which every agent has a personality, a mood, ties and a face."""

from . import _native
from ._crowd import Crowd, Frame
from ._errors import Error, GpuError, InputError
from ._picture import Picture
from ._records import Alternative, Decision, Events, Speech, Spot
from ._simulation import Simulation
from ._sweep import sweep

__all__ = [
    "GESTURES",
    "STATES",
    "Alternative",
    "Crowd",
    "Decision",
    "Error",
    "Events",
    "Frame",
    "GpuError",
    "InputError",
    "Picture",
    "Simulation",
    "Speech",
    "Spot",
    "sweep",
]
__version__: str = _native.VERSION

STATES: tuple[str, ...] = tuple(_native.STATES)
"""The names of the values of the column `state`."""
GESTURES: tuple[str, ...] = tuple(_native.GESTURES)
"""The names of the values of the column `gesture`."""
