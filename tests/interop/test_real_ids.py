"""Ids equal those of Hugging Face `tokenizers` on real corpora, on each SIMD target."""

from pathlib import Path

import pytest
from support import code_points
from support.cli import run
from support.reference import ALL_MODELS, reference, reference_from, served_folder
from support.same_ids import assert_same_ids
from support.tricky_text import TRICKY

each_model = pytest.mark.parametrize("model", ALL_MODELS)


@each_model
def test_every_document(texts: list[str], model: str) -> None:
    folder = served_folder(model)
    assert_same_ids(texts, reference(model), folder)


@each_model
def test_tricky_texts(tricky_texts: list[str], model: str) -> None:
    folder = served_folder(model)
    assert_same_ids(tricky_texts, reference(model), folder)


@each_model
def test_every_code_point_alone_and_assigned_ones_in_every_context(model: str) -> None:
    folder = served_folder(model)
    texts = code_points.EVERY + code_points.in_context(code_points.ASSIGNED, code_points.EVERYWHERE)
    assert_same_ids(texts, reference(model), folder)


def test_another_vocabulary_is_right_or_refused(texts: list[str], vocabulary: Path) -> None:
    lowercase = "uncased" in vocabulary.name
    flags = (
        [] if not (vocabulary / "vocab.txt").exists() else ["--lowercase" if lowercase else "--no-lowercase"]
    )
    probe = run("encode", "-", "--tokenizer", vocabulary, *flags, stdin=b"probe")
    if probe.returncode == 1 and b"not supported" in probe.stderr:
        pytest.skip(probe.stderr.decode())
    assert_same_ids(TRICKY + texts[::100], reference_from(vocabulary, lowercase), vocabulary, *flags)
