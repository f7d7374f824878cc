import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings. Tests that ask for it skip where there is none."""
    folder = Path(os.environ.get("BEARINGTWIN_DATA", "")).resolve()
    if not (folder / "cwru").is_dir():
        pytest.skip("BEARINGTWIN_DATA names no folder of real recordings")
    return folder
