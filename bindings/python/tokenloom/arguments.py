"""The keywords that each call takes."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from tokenloom import _core
from tokenloom.errors import OptionError
from tokenloom.keywords import TOKENIZER, Option, by_keyword

type Path = str | os.PathLike[str]
type Inputs = Path | Iterable[Path]
type Arguments = list[tuple[str, bytes]]


def _without(table: str, group: str, *flags: str) -> dict[str, Option]:
    groups = (group, "Large corpora")
    return by_keyword(
        each for each in JOBS[table].values() if each.group not in groups and each.flag not in flags
    )


JOBS = {name: by_keyword(map(Option, table)) for name, table in _core.option_tables().items()}
COLLATOR = JOBS.pop("collator")
ENCODE_FILES = _without("encode", "Tokenizer", "output", "overwrite", "quiet", "sentences")
DATASETS = {
    name: _without(name, "Shards", "output", "overwrite", "quiet")
    | {"validation_fraction": table["validation_fraction"]}
    for name, table in JOBS.items()
    if "validation_fraction" in table
}


def refuse_others(options: Mapping[str, Any], job: str, table: Mapping[str, Option], call: str) -> None:
    """For a call that takes only some of a job's options."""
    for name in options:
        if (keyword := name.replace("-", "_")) in JOBS[job] and keyword not in table:
            place = "Tokenizer.load" if keyword in TOKENIZER else "tokenloom.run"
            raise OptionError(f"`{keyword}` is not an option of {call}; it is for {place}")
