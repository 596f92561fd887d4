"""The errors that commands show as one message, with no traceback."""


class InputError(ValueError):
    """An argument or a file is wrong. The message names the cause."""


class Unsupported(ValueError):
    """The request is sound, but this policy cannot serve it. The message gives the reason."""
