"""Compares the WebAssembly build's ids, spans, word numbers and decoded text with a reference's."""

import itertools
import json
import subprocess
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from support.families import Case
from support.node_tests import NODE
from support.other_references import FairseqOverSentencePiece, SentencePiece
from support.reference_cache import kept
from tokenizers import Tokenizer

# Each of our results, and the reference's that it must equal. Spans are starts and ends, in code points.
_OURS = {
    "ids": "ids",
    "encoded": "ids",
    "decoded": "text",
    "streamed": "text",
    "spans": "spans",
    "words": "words",
}
_THEIRS = ["ids", "text", "spans", "words"]
_ABSENT = 1 << 32


def reference_text(case: Case, ids: list[int]) -> str:
    if isinstance(case.reference, Tokenizer):
        return case.reference.decode(ids, skip_special_tokens=False)
    return case.reference.decode(ids)


def _theirs(case: Case, text: str) -> dict:
    """Has spans and word numbers as far as the reference has them."""
    if isinstance(case.reference, Tokenizer):
        encoding = case.reference.encode(text, add_special_tokens=False)
        found = {"ids": encoding.ids, "spans": encoding.offsets, "words": encoding.word_ids}
    else:
        found = {"ids": case.reference.ids([text])[0]}
        if isinstance(case.reference, SentencePiece | FairseqOverSentencePiece):
            found["spans"] = case.reference.processor.encode(text, return_type="offset_mapping")["offsets"]
    if "spans" in found:
        found["spans"] = list(itertools.chain.from_iterable(found["spans"]))
    return found | {"text": reference_text(case, found["ids"])}


def _ours(case: Case, texts: Sequence[str], checksums: bool) -> list[dict]:
    request = {"source": str(case.source), "options": case.options, "checksums": checksums}
    lines = "\n".join(map(json.dumps, [request, *texts])).encode()
    script = Path(__file__).with_name("js") / "describe-texts.js"
    output = subprocess.run([NODE, script], input=lines, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def assert_same_in_javascript(case: Case, texts: Sequence[str]) -> None:
    for text, ours in zip(texts, _ours(case, texts, checksums=False), strict=True):
        theirs = _theirs(case, text)
        for name, their_name in _OURS.items():
            if their_name in theirs:
                assert ours[name] == theirs[their_name], f"{name} of {text[:200]!a}"


def _checksum(value: str | list[int] | None) -> int:
    if value is None:
        return _ABSENT
    return zlib.crc32(value.encode() if isinstance(value, str) else np.array(value, "<u4"))


def assert_same_checksums_in_javascript(case: Case, texts: Sequence[str]) -> None:
    """For whole corpora, whose results are too large to hold and too slow to make twice."""

    def checksums(batch: Sequence[str]) -> bytes:
        found = (_theirs(case, text) for text in batch)
        return np.array([[_checksum(each.get(name)) for name in _THEIRS] for each in found], "<u8").tobytes()

    rows = np.frombuffer(kept(case.reference, texts, checksums, ".alignments"), "<u8").reshape(
        -1, len(_THEIRS)
    )
    for text, ours, row in zip(texts, _ours(case, texts, checksums=True), rows.tolist(), strict=True):
        theirs = dict(zip(_THEIRS, row, strict=True))
        if any(theirs[their_name] not in (ours[name], _ABSENT) for name, their_name in _OURS.items()):
            assert_same_in_javascript(case, [text])  # Shows the difference.
            raise AssertionError(f"differs only after other texts: {text[:200]!a}")
