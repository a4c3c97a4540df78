"""The JavaScript package beside the tokenizers on npm, in Node and in Chromium, on one thread."""

import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, product
from pathlib import Path
from typing import Any

from corpora import sample
from huggingface_hub import hf_hub_download
from measure import warm_free_memory
from table import markdown

_ROOT = Path(__file__).resolve().parent.parent
_SCRIPTS = _ROOT / "bench/node"
_PACKAGES = (_ROOT / ".cache/bench/node").resolve()
_OURS = "tokenloom"
_OURS_FROM_JSON = "tokenloom from tokenizer.json"
_MODELS = {
    "gpt2": "openai-community/gpt2",
    "bert": "google-bert/bert-base-uncased",
    "t5": "google-t5/t5-small",
}
_HOSTS = ("node", "chromium")
_TASKS: dict[str, dict[str, Any]] = {
    "encode": {"task": "encode"},
    "decode": {"task": "decode"},
    "50 B": {"task": "encode", "callBytes": 50},
    "4 KB": {"task": "encode", "callBytes": 4096},
    "start": {"task": "start"},
}
_BULK = ("encode", "decode")
_BROWSER_BYTES = 512 << 20

Job = dict[str, Any]
Run = Callable[[Job], Any]


@dataclass(frozen=True)
class _Library:
    name: str
    models: tuple[str, ...] = tuple(_MODELS)
    hosts: tuple[str, ...] = _HOSTS
    whole: tuple[str, ...] = ()
    """The tasks at which it is fast enough for the whole corpus. The others get the sample."""
    tasks: tuple[str, ...] = tuple(_TASKS)


_LIBRARIES = (
    _Library(_OURS, whole=_BULK),
    _Library(_OURS_FROM_JSON, tasks=("start",)),
    _Library("hypertok", ("gpt2",), whole=_BULK),
    _Library("gpt-tokenizer", ("gpt2",), whole=("decode",)),
    _Library("kitoken", whole=("decode",)),
    _Library("tiktoken", ("gpt2",), ("node",)),
    _Library("@huggingface/tokenizers"),
)


@dataclass
class Line:
    match: tuple[str, str, str]
    """Host, model and task."""
    corpus: str
    library: str
    job: Job
    sampled: bool
    differing: int
    runs: list[Any] = field(default_factory=list)

    @property
    def cost(self) -> float:
        """The median seconds for a byte, or for a call."""
        amount = self.job["bytes"] if self.match[2] in _BULK else self.runs[0]["calls"]
        return float(statistics.median(run["seconds"] for run in self.runs) / amount)


def _node(script: str, *words: str, **job: Any) -> str:
    job["packages"] = str(_PACKAGES)
    return subprocess.check_output(["node", _SCRIPTS / script, *words, json.dumps(job)], text=True)


@contextmanager
def _runner(host: str) -> Iterator[Run]:
    if host == "node":
        yield lambda job: json.loads(_node("in-node.js", **job))
        return
    command = ["node", str(_SCRIPTS / "in-chromium.js")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as driver:

        def run(job: Job) -> Any:
            assert driver.stdin
            assert driver.stdout
            print(json.dumps(job | {"packages": str(_PACKAGES)}), file=driver.stdin, flush=True)
            if not (answer := driver.stdout.readline()):
                raise subprocess.CalledProcessError(driver.wait(), command)
            return json.loads(answer)

        yield run


def _chosen(names: Any) -> list[str]:
    """TOKENLOOM_BENCH_JS narrows the hosts, models or tasks to those that it names: "chromium,gpt2"."""
    wanted = os.environ.get("TOKENLOOM_BENCH_JS", "").split(",")
    return [name for name in names if name in wanted] or list(names)


def prepare() -> None:
    subprocess.run([_ROOT / "run", "js"], check=True)
    if "chromium" in _chosen(_HOSTS):
        subprocess.run([_ROOT / "tools/toolchain/chromium.sh"], check=True)
    _PACKAGES.mkdir(parents=True, exist_ok=True)
    (_PACKAGES / "find.mjs").write_text(
        "export const find = (name) => import(name);\n"
        "export const resolve = (name) => import.meta.resolve(name);\n"
    )
    names = [*(library.name for library in _LIBRARIES[2:]), "@hypertok/vocab-gpt2"]
    install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(_PACKAGES)]
    subprocess.run([*install, *(f"{name}@latest" for name in names)], check=True)
    _node("prepare.js", "bundles")


def _files(model: str, corpus: Path, scratch: Path) -> Job:
    job: Job = {
        "vocabulary": str(scratch / f"{model}.json"),
        "loom": str(scratch / f"{model}.loom"),
        "kit": str(scratch / f"{model}.kit"),
        "corpus": str(corpus.absolute()),
        "ids": str(scratch / f"{corpus.name}.ids"),
    }
    if not Path(job["kit"]).exists():
        shutil.copyfile(hf_hub_download(_MODELS[model], "tokenizer.json"), job["vocabulary"])
        _node("prepare.js", "forms", **job)
    return job | {"bytes": int(_node("prepare.js", "ids", **job))}


def _differences(run: Run, libraries: list[_Library], files: Job) -> dict[str, dict[str, int]]:
    """The documents that each peer encodes, or decodes, otherwise. It may match special-token text or not."""
    check = files | {"task": "check"}
    ours = [run(check | {"library": _OURS, "allowSpecial": allowed}) for allowed in (False, True)]
    found = {_OURS: dict.fromkeys(_BULK, 0)}
    for library in libraries[1:]:
        theirs = run(check | {"library": library.name})
        found[library.name] = {
            task: sum(
                their not in our
                for their, *our in zip(theirs[task], ours[0][task], ours[1][task], strict=True)
            )
            for task in _BULK
        }
    return found


def lines(label: str, corpus: Path, repeats: int, sample_megabytes: float, scratch: Path) -> list[Line]:
    found = []
    for model in _chosen(_MODELS):
        whole = _files(model, corpus, scratch)
        small = _files(model, sample(corpus, sample_megabytes, scratch), scratch)
        for host in _chosen(_HOSTS):
            libraries = [each for each in _LIBRARIES if model in each.models and host in each.hosts]
            with _runner(host) as run:
                differences = _differences(run, libraries, small)
                group = [
                    Line(
                        (host, model, task),
                        label,
                        library.name,
                        (whole if task in library.whole else small)
                        | _TASKS[task]
                        | {"library": library.name},
                        task in _BULK and task not in library.whole,
                        differences[library.name].get(_TASKS[task]["task"], 0),
                    )
                    for task, library in product(_chosen(_TASKS), libraries)
                    if task in library.tasks
                ]
                for line in group * repeats:
                    warm_free_memory(_BROWSER_BYTES)
                    line.runs.append(run(line.job))
            found += group
    return found


def _cells(line: Line, ours: Line) -> list[str]:
    folder = _ROOT if line.library.startswith(_OURS) else _PACKAGES / "node_modules" / line.library
    package, _, variant = line.library.partition(" ")
    name = f"{package} {json.loads((folder / 'package.json').read_text())['version']} {variant}".strip()
    name += f", {line.job['bytes'] / 1e6:.1f} MB sample" if line.sampled else ""
    name += f" (differs in {line.differing} documents)" if line.differing else ""
    figures = dict.fromkeys(_BULK, f"{1e-6 / line.cost:.1f} MB/s") | {"start": f"{line.cost * 1e3:.1f} ms"}
    seconds = [run["seconds"] for run in line.runs]
    return [
        " ".join(line.match),
        line.corpus,
        name,
        figures.get(line.match[2], f"{line.cost * 1e6:.2f} µs"),
        f"{(max(seconds) - min(seconds)) / statistics.median(seconds):.0%}" if len(seconds) > 1 else "",
        f"{max(run['peakKib'] for run in line.runs) / 1024:.0f}",
        "" if line is ours else f"{line.cost / ours.cost:.2f}x",
    ]


def _version(host: str) -> str:
    return subprocess.check_output([host, "--version"], text=True, stderr=subprocess.DEVNULL).strip()


def report(found: list[Line]) -> str:
    details = []
    ratios: dict[str, list[str]] = {}
    for (match, _), members in groupby(found, lambda line: (line.match, line.corpus)):
        ours, *others = members
        details += [_cells(line, ours) for line in (ours, *others)]
        peers = [line for line in others if line.library != _OURS_FROM_JSON]
        bar = min(peers, key=lambda line: (line.differing > 0, line.cost))
        ratio = f"{bar.cost / ours.cost:.2f}x {bar.library}{' (differs)' if bar.differing else ''}"
        ratios.setdefault(" ".join(match), []).append(ratio)
    corpora = list(dict.fromkeys(line.corpus for line in found))
    versions = [f"{host}: {_version(host)}" for host in _chosen(_HOSTS)]
    return "\n\n".join(
        [
            markdown(details, ["Row", "Corpus", "Program", "Median", "Spread", "Peak MiB", "Ours over it"]),
            markdown([[row, *cells] for row, cells in ratios.items()], ["Over the fastest peer", *corpora]),
            f"- {'; '.join(versions)}. One thread, first pass, a fresh process for each run.",
        ]
    )
