"""The command's jobs, as calls."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from tokenloom import _core
from tokenloom.arguments import JOBS, Arguments, Inputs, Path
from tokenloom.cluster import run_on_ray
from tokenloom.errors import OptionError, respell
from tokenloom.host import Host, OnProgress
from tokenloom.tokenizer import Tokenizer, job_arguments

if TYPE_CHECKING:
    from tokenloom import options as o


@dataclass(frozen=True)
class Report:
    """What a run has done. Printed, it is the command's summary."""

    manifest: dict[str, Any]
    """As in the output's manifest.json. It means nothing after a dry run, or a stage before `finish`."""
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
    executor: Literal["ray"] | None = None,
    tasks: int | None = None,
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
    executor: Literal["ray"] | None = None,
    tasks: int | None = None,
    **options: Unpack[o.MlmJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["causal"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    executor: Literal["ray"] | None = None,
    tasks: int | None = None,
    **options: Unpack[o.CausalJobOptions],
) -> Report: ...
@overload
def run(
    job: Literal["dialogue"],
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    progress: OnProgress | None = None,
    executor: Literal["ray"] | None = None,
    tasks: int | None = None,
    **options: Unpack[o.DialogueJobOptions],
) -> Report: ...
def run(
    job: str,
    inputs: Inputs | None = None,
    *,
    progress: OnProgress | None = None,
    executor: str | None = None,
    tasks: int | None = None,
    **options: Any,
) -> Report:
    """Does what `tokenloom JOB` does, with the same bytes. Its flags are keywords: `max_length=128`.

    `progress` is called on this thread, up to 20 times a second. If it raises, or on Ctrl-C, the run stops
    and publishes nothing. The same call then carries on from what is finished.

    With `executor="ray"`, each stage runs on the Ray cluster as `tasks` tasks of `threads` threads. By
    default each has one thread, and there are four for each processor.
    """
    options["inputs"] = inputs
    if executor == "ray":
        return run_on_ray(_run_task, job, options, tasks, progress)
    if executor is not None or tasks is not None:
        raise OptionError("`executor` can only be 'ray', and `tasks` needs it")
    with Host(progress) as host:
        return _run_here(host, job, *job_arguments(job, host.take_documents(options, JOBS.get(job, {}))))


def _run_task(job: str, arguments: Arguments, tokenizer: Tokenizer | None) -> Report:
    with Host() as host:
        return _run_here(host, job, arguments, tokenizer)


def _run_here(host: Host, job: str, arguments: Arguments, tokenizer: Tokenizer | None) -> Report:
    manifest, summary, already_done = _core.run(
        host, job, arguments, None if tokenizer is None else tokenizer._handle
    )
    return Report(json.loads(manifest), [(label, respell(text)) for label, text in summary], already_done)
