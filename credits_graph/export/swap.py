"""Rename all of some files, or none: `python swap.py FROM TO [FROM TO ...]`.

`folder` runs this as a script of its own, so it imports only the standard library.
"""

import sys
from pathlib import Path


def rename_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for _, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            target.rename(source)
        raise


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    try:
        rename_all(list(zip(paths[::2], paths[1::2], strict=True)))
    except OSError as error:
        sys.exit(str(error))
