"""Spans, word numbers and decoding, by way of the JavaScript package."""

import pytest
from support.alignments import assert_same_checksums_in_javascript, assert_same_in_javascript
from support.corpora import mixed_scripts
from support.families import FAMILIES, Case, awkward_texts, family
from support.tricky_text import TRICKY
from tokenizers import Tokenizer, processors

pytestmark = pytest.mark.usefixtures("javascript")


@pytest.mark.parametrize("name", [name for name in FAMILIES if "regex" not in name])
def test_generated_text(name: str) -> None:
    assert_same_in_javascript(family(name), [*TRICKY, *awkward_texts(500), *mixed_scripts(60)])


def test_tricky_texts(tricky_texts: list[str], vocabulary: Case) -> None:
    assert_same_in_javascript(as_its_reference_aligns(vocabulary), tricky_texts)


def test_every_document(texts: list[str], vocabulary: Case) -> None:
    assert_same_checksums_in_javascript(as_its_reference_aligns(vocabulary), texts)


def as_its_reference_aligns(case: Case) -> Case:
    """Only a tokenizer.json can ask for spans without their spaces."""
    if case.source.name not in ("vocab.json", "dict.txt") or not isinstance(case.reference, Tokenizer):
        return case
    plain = Tokenizer.from_str(case.reference.to_str())
    plain.post_processor = processors.ByteLevel(trim_offsets=False)
    plain.encode_special_tokens = True
    return Case(case.source, plain)
