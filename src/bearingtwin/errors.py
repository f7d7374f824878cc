"""The exceptions that are shown to users without a traceback."""


class BearingtwinError(Exception):
    """A problem that the user can fix. The message names the file or setting at fault."""


class UnsettledError(BearingtwinError):
    """A file leaves its `option` open: "rate" or "channel". The message says where the user gives it."""

    def __init__(self, option: str, problem: str, choices: str = "") -> None:
        column = "sample_rate_hz" if option == "rate" else option
        self.option, self._parts = option, (problem, choices and f": {choices}")
        super().__init__(self.advising(f"with --{option}, or in the sheet's column {column}"))

    def advising(self, where: str) -> str:
        """Return the message with another place to give the option, such as "in the sheet"."""
        problem, choices = self._parts
        return f"{problem}. {'Give it' if self.option == 'rate' else 'Name one'} {where}{choices}"
