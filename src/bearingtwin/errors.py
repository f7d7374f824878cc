"""The one exception that is shown to users without a traceback."""


class BearingtwinError(Exception):
    """A problem that the user can fix. The message names the file or setting at fault."""
