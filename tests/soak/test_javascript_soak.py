from pathlib import Path

from support.node_tests import run_node_tests

HERE = Path(__file__).parent


def test_memory() -> None:
    run_node_tests(HERE / "memory.test.js")


def test_many_random_jobs_on_both_targets() -> None:
    run_node_tests(HERE.parent / "cross_target/jobs.test.js", TOKENLOOM_RANDOM_CASES="200")
