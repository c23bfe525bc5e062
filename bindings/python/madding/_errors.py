"""The exceptions. Their messages are those of the command line."""


class Error(Exception):
    """Whatever madding refuses or fails at."""

    __module__ = "madding"


class InputError(Error, ValueError):
    """A scenario, file, name or number is wrong, or asks for more than the adapter holds."""

    __module__ = "madding"


class GpuError(Error, RuntimeError):
    """The GPU failed or is missing."""

    __module__ = "madding"
