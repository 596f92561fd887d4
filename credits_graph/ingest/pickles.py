"""The thesis's two pickles, opened without running any code that they might hold.

One is a dict from an artist's id to the ids that they credit. The other is five dicts by id.
"""

import builtins
import collections
import pickle
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from .sources import NotADump, Source
from .tables import read_frame
from .workspace import Workspace

METADATA = ("popularity", "genres", "name", "type", "followers")
COLLECTIONS = (list, tuple, set, frozenset)
ADMITTED = {
    (module, name): getattr(home, name)
    for module, home, names in [
        ("builtins", builtins, ("set", "frozenset", "list", "dict")),
        ("__builtin__", builtins, ("set", "frozenset", "list", "dict")),
        ("collections", collections, ("OrderedDict", "defaultdict")),
    ]
    for name in names
}


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in ADMITTED:
            raise NotADump(
                f"the pickle needs {module}.{name}, but only plain containers are admitted, "
                "since anything else could run code"
            )
        return ADMITTED[module, name]


def read_pickles(space: Workspace, files: list[int]) -> None:
    for file in files:
        with space.finder.examining(space.sources[file]):
            for frame in _frames(space.sources[file]):
                read_frame(space, file, frame)


def _frames(source: Source) -> list[pd.DataFrame]:
    with source.path.open("rb") as file:
        try:
            content = PlainUnpickler(file).load()
        except NotADump:
            raise
        except Exception as error:  # A damaged pickle can raise anything.
            raise source.error(f"the pickle is truncated or damaged ({error!r:.80}).") from None

    if isinstance(content, dict):
        content = {artist: () if ids is None else ids for artist, ids in content.items()}
    if isinstance(content, dict) and all(isinstance(v, COLLECTIONS) for v in content.values()):
        lengths = [len(credited) for credited in content.values()]
        _check_plain(source, [list(content), *content.values()])
        ids = pd.Series(list(content), dtype="str")
        targets = pd.Series(list(chain.from_iterable(content.values())), dtype="str")
        arcs = pd.DataFrame({"source": ids.repeat(lengths).array, "target": targets})
        # An arc table's `mutual` column says that it is directed, however its ids are ordered.
        loners = pd.DataFrame({"artist_id": ids[np.equal(lengths, 0)], "followers": np.nan})
        return [arcs.assign(mutual=0), loners]

    is_five = isinstance(content, list | tuple) and len(content) == len(METADATA)
    if is_five and all(isinstance(part, dict) for part in content):
        parts = dict(zip(METADATA, content, strict=True))
        del parts["type"]
        parts["followers"] = {
            artist: count.get("total") if isinstance(count, dict) else count
            for artist, count in parts["followers"].items()
        }
        _check_plain(source, [genres for genres in parts["genres"].values() if genres])
        for role in ("popularity", "name", "followers"):
            _check_plain(source, [list(parts[role].values())])
        columns = {role: pd.Series(values, dtype=object) for role, values in parts.items()}
        return [pd.DataFrame(columns).rename_axis("artist_id")]
    raise NotADump("the pickle is neither a dict of credited ids nor five dicts of artist data")


def _check_plain(source: Source, groups: list[Any]) -> None:
    """A pickle can refer to one list many times over, and so describe far more than it holds."""
    n_items = sum(len(group) for group in groups if isinstance(group, COLLECTIONS))
    if n_items > 10 * source.path.stat().st_size:
        raise source.error("the pickle describes many more items than it holds.")
    items = chain.from_iterable(g if isinstance(g, COLLECTIONS) else [g] for g in groups)
    if not set(map(type, items)) <= {str, int, float, type(None)}:
        raise NotADump("the pickle holds containers where ids, names or numbers belong")
