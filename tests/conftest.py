import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def real_data():
    """The folder of third-party dumps, which the project may read but not ship."""
    folder = Path(os.environ.get("CREDITS_GRAPH_DATA", CHECKOUT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set CREDITS_GRAPH_DATA to the folder of real dumps")
    return folder
