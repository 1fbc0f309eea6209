"""The three ways in which work ends without an answer."""


class InputError(ValueError):
    """Bad input or usage. The message names the place, the cause and the fix."""


class Rejected(Exception):
    """A certificate does not show what it says. The message is the reason."""


class OutOfTime(Exception):
    """The time limit passed. This decides nothing."""
