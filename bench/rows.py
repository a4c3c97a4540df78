"""The rows of the table: what each measures, with which models, and what we aim for."""

from dataclasses import dataclass
from typing import Literal

from results import Match, Unit

_TOKENIZING = ("gpt2", "o200k", "qwen3", "bert", "mbert", "t5", "t5.model", "xlm-r", "xlm-r.model", "mistral")
_ONE_OF_EACH_FAMILY = ("gpt2", "bert", "t5", "mistral")

SCALING_TARGET = 1.85
OUTPUT_SHARE_TARGET = 0.5


@dataclass(frozen=True)
class Row:
    models: tuple[str, ...]
    task: str | None
    """What the peers do, from libraries/worker.py. So do we, unless there are jobs."""
    target: float | None = None
    """Over the fastest peer whose output equals ours."""
    jobs: tuple[str, ...] = ()
    """Our commands, each timed as a whole process. The first is the one that others are held against."""
    reference_targets: tuple[float, float | None] | None = None
    """Over the reference library in memory, on one thread: on a corpus named english, and on any other."""
    threaded: bool = False
    unit: Unit = "MB/s"
    corpora: Literal["each", "largest", "none"] = "each"
    sample_megabytes: float | None = None
    """For every program, where a whole corpus would add nothing."""
    call_bytes: int = 0
    compiled: bool = False
    """We load a .loom file, as the peers load forms of their own."""


_OBJECTIVES = (
    "mlm",
    "mlm --pairs order --mask ngram",
    "mlm --pairs none --mask none",
    "causal",
    "causal --packing best-fit --max-length 2048",
    "causal --packing none",
    "dialogue",
)
_FORMATS = (
    "mlm",
    "mlm --layout bort",
    *(f"mlm --format {name}" for name in ("npy", "jsonl", "tfrecord", "mindrecord", "shelve")),
)
COMPRESSED_JOBS = ("mlm --format shelve",)

ROWS = {
    "encode": Row(_TOKENIZING, "batch", 2, threaded=True),
    "decode": Row(_ONE_OF_EACH_FAMILY, "decode", 2, sample_megabytes=4),
    "call-50": Row(_ONE_OF_EACH_FAMILY, "calls", 2, unit="µs", sample_megabytes=1, call_bytes=50),
    "call-4k": Row(_ONE_OF_EACH_FAMILY, "calls", 2, unit="µs", sample_megabytes=2, call_bytes=4096),
    "start": Row(_TOKENIZING, "start", 2, unit="ms", corpora="none", compiled=True),
    "start-source": Row(_TOKENIZING, "start", unit="ms", corpora="none"),
    "start-numpy": Row(_ONE_OF_EACH_FAMILY, "start_numpy", unit="ms", corpora="none"),
    "train": Row(("",), "train", 3, threaded=True),
    "store": Row(("gpt2", "bert"), "store", 2, ("encode",), (100, None), threaded=True),
    "mlm": Row(("roberta", "bert"), "batch", 1, ("mlm",), (40, None), threaded=True),
    "families": Row((*_TOKENIZING, "modernbert"), None, None, ("encode",), (20, 5)),
    "objectives": Row(("roberta",), None, jobs=_OBJECTIVES, corpora="largest"),
    "formats": Row(("bert",), None, jobs=_FORMATS, corpora="largest"),
}


def in_order(matches: list[Match]) -> list[Match]:
    rows = list(ROWS)
    return sorted(
        matches,
        key=lambda match: (rows.index(match.row), ROWS[match.row].models.index(match.model), match.corpus),
    )
