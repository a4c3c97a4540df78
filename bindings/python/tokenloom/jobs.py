"""The command's jobs, as calls."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, overload

from tokenloom import _core
from tokenloom.arguments import JOBS, Inputs, Path
from tokenloom.errors import respell
from tokenloom.host import Host, OnProgress
from tokenloom.tokenizer import Tokenizer, job_arguments

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from tokenloom import options as o


@dataclass(frozen=True)
class Report:
    """What a run has done. Printed, it is the command's summary."""

    manifest: dict[str, Any]
    """As in the output's manifest.json."""
    summary: list[tuple[str, str]]
    """Labels and lines, for people."""
    already_done: bool
    """Whether an identical run had left this output."""

    @property
    def statistics(self) -> dict[str, int]:
        return dict(self.manifest["statistics"])

    def __str__(self) -> str:
        return "\n".join(f"{label:11}{text}" for label, text in self.summary)


@overload
def run(
    job: Literal["encode"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    **options: Unpack[o.EncodeJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["decode"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    **options: Unpack[o.DecodeJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["train"],
    inputs: Inputs | None = None,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[o.TrainJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["mlm"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    **options: Unpack[o.MlmJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["causal"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    **options: Unpack[o.CausalJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["dialogue"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    **options: Unpack[o.DialogueJobOptions],
) -> Report: ...
def run(
    job: str, inputs: Inputs | None = None, *, progress: OnProgress | None = None, **options: Any
) -> Report:
    """Does what `tokenloom JOB` does, with the same bytes. Its flags are keywords: `max_length=128`.

    `progress` is called on this thread, up to 20 times a second. If it raises, or on Ctrl-C, the run stops
    and leaves no output.
    """
    with Host(progress) as host:
        given = host.take_documents({**options, "inputs": inputs}, JOBS.get(job, {}))
        arguments, tokenizer = job_arguments(job, given)
        manifest, summary, already_done = _core.run(
            host, job, arguments, None if tokenizer is None else tokenizer._handle
        )
    return Report(json.loads(manifest), [(label, respell(text)) for label, text in summary], already_done)
