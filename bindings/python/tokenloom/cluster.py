"""Runs a job's stages as tasks on a Ray cluster. Ray schedules them, and repeats a dead worker's."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tokenloom.arguments import JOBS, Arguments
from tokenloom.errors import OptionError
from tokenloom.host import OnProgress, Progress
from tokenloom.tokenizer import Tokenizer, job_arguments

_SINGLE_STAGES = ("index", "finish")
# With several tasks for each worker, a slow or dead one holds up little.
_TASKS_PER_WORKER = 4
_RETRIES = 10


def _anchored(arguments: Arguments) -> Arguments:
    """A worker starts in another folder."""
    here = os.fsencode(Path.cwd())
    return [
        (name, os.path.join(here, value) if name in {"inputs", "output"} else value)  # noqa: PTH118
        for name, value in arguments
    ]


def _check(job: str, options: Mapping[str, Any], tasks: int | None) -> None:
    if job in JOBS and "stage" not in JOBS[job]:
        raise OptionError(f"{job} runs on one machine; leave out `executor`")
    for name in ("stage", "task", "dry_run"):
        if options.get(name):
            raise OptionError(f"`{name}` cannot go with `executor`, which runs all stages and tasks")
    if options.get("inputs") is None or options.get("output") is None:
        raise OptionError("`executor` needs `inputs` and `output`, as paths that all machines share")
    if tasks is not None and (not isinstance(tasks, int) or tasks < 1):
        raise OptionError("`tasks` must be a whole number, at least 1")


def run_on_ray[Result](
    run_task: Callable[[str, Arguments, Tokenizer | None], Result],
    job: str,
    options: Mapping[str, Any],
    tasks: int | None,
    progress: OnProgress | None,
) -> Result:
    """Returns what the last stage gives."""
    _check(job, options, tasks)
    threads = 1 if options.get("threads") is None else options["threads"]
    arguments, tokenizer = job_arguments(job, {**options, "threads": threads})
    if ("inputs", b"-") in arguments:
        raise OptionError("`executor` needs files, since each task reads the input by itself")
    arguments = _anchored(arguments)
    try:
        import ray
    except ImportError as error:
        raise ImportError("executor='ray' needs Ray: pip install ray") from error

    shared_tokenizer = ray.put(tokenizer)
    remote = ray.remote(num_cpus=int(threads), max_retries=_RETRIES)(run_task)
    if tasks is None:
        tasks = _TASKS_PER_WORKER * max(1, int(ray.cluster_resources().get("CPU", 1)) // int(threads))
    pending = []
    try:
        for stage in JOBS[job]["stage"].choices:
            count = 1 if stage in _SINGLE_STAGES else tasks
            for index in range(count):
                share = [("stage", stage.encode()), ("task", f"{index}/{count}".encode())]
                pending.append(remote.remote(job, arguments + share, shared_tokenizer))
            while pending:
                if progress is not None:
                    progress(Progress(stage.title(), "tasks", count - len(pending), count))
                (done,), pending = ray.wait(pending)
                result: Result = ray.get(done)
    except ray.exceptions.RayTaskError as error:
        # The error that one process would have raised.
        raise error.cause from error
    finally:
        for task in pending:
            ray.cancel(task)
    return result
