"""The stated limits, in a process whose memory is capped."""

import gzip
import json
import pickle
import subprocess
import sys
import zipfile

import pytest

import credits_graph as cg

CAPPED = """
import resource, sys
import credits_graph as cg, psutil
cg.read(sys.argv[1])
cap = psutil.Process().memory_info().data + 600_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[2:]:
    try:
        print(cg.read(path))
    except cg.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_files_past_a_limit_are_refused_under_a_memory_cap(write, track, tmp_path):
    crowd = [f"A{number}" for number in range(20_000)]
    bomb = gzip.compress(b"title,artists\n") + gzip.compress(b"a,b\n" * 2**20) * 1000
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.csv.gz", bomb)
    files = {
        write("crowd.csv", f"title,artists\nChoir,{';'.join(crowd)}\n"): "the limit is 500",
        write("crowd.json", json.dumps(track("Choir", *crowd, album=crowd))): "the limit is 500",
        write("deep.json", "[" * 200 + "]" * 200): "more than 100 levels",
        write("deeper.json", '{"a":' * 500_000 + "1" + "}" * 500_000): "more than 100 levels",
        write("long.csv", "title,artists\nOne," + "x" * 5_000_000): "longer than the limit",
        write("echo.pkl", pickle.dumps(dict.fromkeys(crowd, crowd))): "more items than it holds",
        tmp_path / "bomb.zip": "expands more than 200 times",
    }
    command = [sys.executable, "-c", CAPPED, write("a.csv", "title,artists\nOne,A;B\n"), *files]
    printed = subprocess.run(
        command, capture_output=True, text=True, timeout=100, check=True
    ).stdout
    for line, (path, cause) in zip(printed.splitlines(), files.items(), strict=True):
        assert path.name in line and cause in line


def test_a_dump_larger_than_the_memory_limit_spills(tmp_path):
    path, n_rows = tmp_path / "large.csv", 150_000
    with path.open("w") as file:
        file.write("title,artists,isrc\n")
        file.writelines(f"S{n},A{n % 499};B{n % 503},{n:x<800}\n" for n in range(n_rows))
    assert path.stat().st_size > 120e6
    graph = cg.read(path, memory_limit="100MB")
    assert (graph.n_artists, graph.n_arcs) == (499 + 503, n_rows)
