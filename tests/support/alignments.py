"""Compares the WebAssembly build's ids, spans, word numbers and decoded text with a reference's."""

import itertools
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from support.families import Case
from support.node_tests import NODE
from support.other_references import FairseqOverSentencePiece, SentencePiece
from support.reference import reference_ids
from tokenizers import Tokenizer


def reference_text(case: Case, ids: list[int]) -> str:
    if isinstance(case.reference, Tokenizer):
        return case.reference.decode(ids, skip_special_tokens=False)
    return case.reference.decode(ids)


def _reference_places(case: Case, text: str) -> tuple[list[tuple[int, int]] | None, list[int] | None]:
    """Spans in code points, and word numbers, as far as the reference has them."""
    if isinstance(case.reference, Tokenizer):
        encoding = case.reference.encode(text, add_special_tokens=False)
        return encoding.offsets, encoding.word_ids
    if isinstance(case.reference, SentencePiece | FairseqOverSentencePiece):
        whole = case.reference.processor.encode(text, out_type="immutable_proto")
        return [(piece.begin, piece.end) for piece in whole.pieces], None
    return None, None


def assert_same_in_javascript(case: Case, texts: Sequence[str]) -> None:
    request = json.dumps({"source": str(case.source), "options": case.options, "texts": texts})
    script = Path(__file__).with_name("js") / "describe-texts.js"
    output = subprocess.run([NODE, script], input=request.encode(), stdout=subprocess.PIPE, check=True).stdout
    for text, ids, ours in zip(texts, reference_ids(case.reference, texts), json.loads(output), strict=True):
        about = ascii(text[:200])
        assert ours["encoded"] == ids, about
        assert ours["ids"] == ids, about
        assert ours["decoded"] == reference_text(case, ids), about
        assert ours["streamed"] == ours["decoded"], about
        spans, words = _reference_places(case, text)
        if spans is not None:
            units = [0, *itertools.accumulate(1 + (ord(character) > 0xFFFF) for character in text)]
            expected = [(units[start], units[end]) for start, end in spans]
            assert list(zip(ours["starts"], ours["ends"], strict=True)) == expected, about
        assert words is None or ours["words"] == words, about
