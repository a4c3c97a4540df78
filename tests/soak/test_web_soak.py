from pathlib import Path

from support.node_tests import run_node_tests


def test_large_inputs_in_the_browser_demo() -> None:
    run_node_tests(Path(__file__).parent / "web.test.js", "test-web")
