import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from credits_graph.cli import main

TRACKS = """\
title,artists,release_date
Duet,Ann; Bo,2019-01-01
Reply,Bo; Ann,2020-01-01
Cover,Cy; Bo,2021-01-01
Sum,=SUM(1); Cy,2022-01-01
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in a folder that holds tracks.csv. No command may show a traceback."""
    monkeypatch.chdir(tmp_path)
    Path("tracks.csv").write_text(TRACKS)

    def run(line, *, status=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
