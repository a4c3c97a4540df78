"""The third target: the cases of matrix.js, through the command and through the Python package."""

import json
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import tokenloom
from support.cli import contents, run
from support.python_api import assert_same, flags_of
from tokenloom.arguments import DATASETS, JOBS


@pytest.fixture(scope="module")
def suite() -> Iterator[Any]:
    script = Path(__file__).with_name("cases.js")
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        yield json.loads(node.stdout.readline())


def keywords(options: dict[str, Any]) -> dict[str, Any]:
    return {
        re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name): value
        for name, value in options.items()
    }


def gist(message: str) -> str:
    """What `max_length` and --max-length share."""
    return re.sub(r"--no-|=False`|[-_`]", "", message).strip()


def compare(job: str, options: dict[str, Any], scratch: Path, capture: pytest.CaptureFixture[bytes]) -> str:
    """Both must write the same, or refuse for the same reason. A dataset must hold the rows written."""
    folder = scratch / "work"
    options = options | {"output": folder / options["output"]} if options.get("output") else options
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    def collect() -> dict[str, bytes]:
        files = contents(folder / "out" if (folder / "out").is_dir() else folder)
        shutil.rmtree(folder)
        folder.mkdir()
        return files

    native = run(job, *flags_of(options), "--quiet")
    native_files = collect()
    try:
        tokenloom.run(job, **options)
    except tokenloom.TokenloomError as error:
        refusal = (2 if error.code == "bad_option" else 1, gist(f"error: {error}"))
    else:
        refusal = (0, "")
    assert refusal == (native.returncode, gist(native.stderr.decode()))
    assert capture.readouterr().out == native.stdout
    if job in DATASETS and not native.returncode:
        own = {name: value for name, value in options.items() if name in DATASETS[job]}
        dataset = getattr(tokenloom, job)(cache_dir=scratch / "cache", **own)
        assert_same(dataset[:], tokenloom.open(options["output"])[:])
    assert collect() == native_files
    return "refused" if native.returncode else "same" if native_files or native.stdout else "empty"


@pytest.mark.parametrize("job", JOBS)
def test_job(
    job: str, suite: Any, tmp_path: Path, capfdbinary: pytest.CaptureFixture[bytes], subtests: pytest.Subtests
) -> None:
    base = keywords(suite["jobs"][job]["base"])
    assert compare(job, base, tmp_path, capfdbinary) == "same"
    changes = [*map(keywords, suite["jobs"][job]["changes"])]
    if job != "decode":
        windows = {"window_tokens": 100_000, "shards": 3} if job in DATASETS else {}
        changes += [{"inputs": [suite["large"]], "threads": threads, **windows} for threads in (1, 4)]
    verdicts = Counter()
    for change in changes:
        # All of a job's cases share one cache, so a key that leaves something out shows as a stale dataset.
        with subtests.test(str(change)):
            verdicts[compare(job, base | change, tmp_path, capfdbinary)] += 1
    assert verdicts["same"] > verdicts.total() / 3
