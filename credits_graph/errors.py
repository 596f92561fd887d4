"""The errors that commands show as one message, with no traceback."""


class InputError(ValueError):
    """A file, a table or an option is wrong. The message names the cause."""


class NotAvailable(ValueError):
    """The data is sound but cannot support this result. The message gives the reason."""
