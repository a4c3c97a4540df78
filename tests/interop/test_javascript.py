from pathlib import Path

import pytest
from support.node_tests import run_node_tests


@pytest.mark.parametrize("name", ["install", "corpora"])
def test_in_node(name: str) -> None:
    run_node_tests(Path(__file__).with_name(f"{name}.test.js"))
