"""The one exception that the command line shows without a traceback."""


class SprlError(ValueError):
    """Something that the user can put right. The message names the cause and, where it can, the fix."""
