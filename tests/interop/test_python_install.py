"""Installs the last commit as users do: with the system's Python and compiler, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.cli import contents, succeed
from support.corpora import as_jsonl, documents, write
from support.hub_files import hub_folder
from support.reference import UNCASED

ROOT = Path(__file__).resolve().parents[2]
PLAIN_PATH = os.pathsep.join(each for each in os.get_exec_path() if not Path(each).is_relative_to(ROOT))
SCRIPT = """
import json, pathlib, sys, numpy, tokenloom
corpus, tokenizer = sys.argv[1:]
tokenloom.run("mlm", inputs=[corpus], tokenizer=tokenizer, output="by_api", seed=1)
made, read = tokenloom.mlm(corpus, tokenizer=tokenizer, seed=1)[:], tokenloom.open("by_api")[:]
assert all(numpy.array_equal(made[name], read[name]) for name in read)
folder = pathlib.Path(tokenloom.__file__).parent
print(json.dumps([str(folder), tokenloom.__version__, [file.name for file in folder.iterdir()]]))
"""


def plain_variables(folder: Path) -> dict[str, str]:
    """Nothing of our toolchain but ccache, which spares the second install a second compilation."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "PATH": PLAIN_PATH,
        "TMPDIR": str(folder),
        "TOKENLOOM_CACHE": str(folder / "cache"),
        "CMAKE_C_COMPILER_LAUNCHER": shutil.which("ccache"),
        "CMAKE_CXX_COMPILER_LAUNCHER": shutil.which("ccache"),
        # ccache needs the same relative paths each time.
        "CCACHE_BASEDIR": str(folder),
        "SKBUILD_BUILD_DIR": "build",
    }


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_install(route: str, tmp_path: Path) -> None:
    def run(*command: object) -> str:
        return subprocess.check_output(
            [*map(str, command)], cwd=tmp_path, env=plain_variables(tmp_path), text=True
        )

    python = tmp_path / "venv/bin/python"
    run("python3", "-m", "venv", "--without-pip", "venv")
    pip = [sys.executable, "-m", "pip", "--python", python, "--no-cache-dir"]
    if route == "wheel":
        run("git", "clone", "--quiet", ROOT, "source")
        run(*pip, "wheel", "--no-deps", "./source")
        shutil.rmtree(tmp_path / "source")
        run(*pip, "install", *tmp_path.glob("tokenloom-*.whl"))
    else:
        run(*pip, "install", f"git+{ROOT.as_uri()}")
    assert sorted(each["name"] for each in json.loads(run(*pip, "list", "--format=json"))) == [
        "numpy",
        "tokenloom",
    ]

    corpus = write(tmp_path / "corpus.jsonl", as_jsonl(documents(100)))
    words = ["mlm", corpus, "--tokenizer", hub_folder(UNCASED), "--seed=1", "--output"]
    succeed(*words, tmp_path / "expected")
    run(tmp_path / "venv/bin/tokenloom", *words, "by_command")
    folder, version, names = json.loads(run(python, "-c", SCRIPT, corpus, hub_folder(UNCASED)))
    assert (
        contents(tmp_path / "by_api") == contents(tmp_path / "by_command") == contents(tmp_path / "expected")
    )
    assert Path(folder).is_relative_to(tmp_path / "venv")
    assert version == succeed("--version").stdout.decode().split()[1]
    assert {"py.typed", "_core.pyi", "options.py"} <= {*names}
