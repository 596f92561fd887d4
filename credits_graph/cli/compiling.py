"""Telling the user why a first run is slow."""

import logging
from contextlib import AbstractContextManager
from typing import Any

from numba.core import event


class Notice(event.Listener):
    """numba raises the event only when its disk cache misses."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("credits_graph") and not self.said:
            self.said = True
            logging.getLogger("credits_graph").info(
                "Compiling for this machine. This is done once, so later runs are faster."
            )

    def on_end(self, ended: Any) -> None:
        pass


def announced() -> AbstractContextManager[Any]:
    return event.install_listener("numba:compile", Notice())
