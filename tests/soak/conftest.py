import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest


@pytest.fixture
def scratch() -> Iterator[Path]:
    """Unlike tmp_path, this does not keep gigabytes after the test."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)
