"""A GPU crowd simulator in which every agent has a personality, a mood, ties and a face."""

from . import _native
from ._errors import Error, GpuError, InputError
from ._picture import Picture
from ._simulation import Simulation
from ._sweep import sweep

__all__ = ["Error", "GpuError", "InputError", "Picture", "Simulation", "sweep"]
__version__: str = _native.VERSION
