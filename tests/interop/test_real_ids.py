"""Ids equal those of the reference libraries on real corpora, on each SIMD target."""

from pathlib import Path

import pytest
from support import code_points
from support.cli import succeed
from support.families import Case, awkward_texts, family
from support.reference import ALL_MODELS, T5, reference, served_folder
from support.same_ids import assert_same_ids
from support.tricky_text import TRICKY

pytestmark = pytest.mark.usefixtures("javascript")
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


def test_every_document_with_another_vocabulary(texts: list[str], vocabulary: Case) -> None:
    assert_same_ids(texts, vocabulary.reference, *vocabulary.arguments, javascript=True)


def test_every_document_with_a_compiled_vocabulary(
    tmp_path: Path, texts: list[str], vocabulary: Case
) -> None:
    succeed("compile", *vocabulary.arguments, "--output", tmp_path / "a.loom")
    assert_same_ids(texts, vocabulary.reference, tmp_path / "a.loom", javascript=True)


def test_tricky_texts_with_another_vocabulary(tricky_texts: list[str], vocabulary: Case) -> None:
    texts = [*tricky_texts, *TRICKY, *awkward_texts(3000)]
    assert_same_ids(texts, vocabulary.reference, *vocabulary.arguments, cache=False, javascript=True)


@pytest.mark.parametrize("name", ["llama3", "qwen", "o200k", "tiktoken", "digits", "regex", T5, "t5.model"])
def test_assigned_code_points_in_other_families(name: str) -> None:
    characters = "".join(code_points.ASSIGNED)
    texts = [f"a{each}A {each}\u0301'S\xa0{each}  {each}1" for each in characters]
    assert_same_ids(texts, family(name).reference, *family(name).arguments)
