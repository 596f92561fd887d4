import json

import pytest

import credits_graph as cg


@pytest.fixture
def write(tmp_path):
    """Write text, bytes or, for anything else, JSON. Return the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """The graph of one file's content."""
    return lambda content, name="dump.csv", **options: cg.read(write(name, content), **options)


@pytest.fixture(scope="session")
def arcs():
    """A graph's arcs by name, as {"A>B": tracks}."""

    def arcs(graph):
        names = graph.artists["name"]
        return {f"{names[a.source]}>{names[a.target]}": a.tracks for a in graph.arcs().itertuples()}

    return arcs


@pytest.fixture(scope="session")
def track():
    """A Web API track. An artist's id is their name in lower case."""

    def credits(names):
        return [{"id": name.lower(), "name": name, "type": "artist"} for name in names]

    def track(title, *names, album=None, **fields):
        if album is not None:
            fields["album"] = {"type": "album", "artists": credits(album)}
        return {"type": "track", "id": title, "name": title, "artists": credits(names), **fields}

    return track
