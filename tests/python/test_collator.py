import pickle

import numpy as np
import pytest
from support.corpora import documents
from support.hub_files import hub_folder
from support.python_api import assert_same
from support.reference import ROBERTA, UNCASED, reference
from tokenloom import InputError, MaskingCollator, OptionError, Tokenizer

TEXTS = [" ".join(document) for document in documents(300, sentences=(4, 12))]


def collator(tokenizer: Tokenizer, **options: object) -> MaskingCollator:
    return MaskingCollator(tokenizer, return_tensors="np", **options)


@pytest.mark.parametrize("model", [UNCASED, ROBERTA])
@pytest.mark.parametrize("mask", ["token", "word", "ngram"])
def test_masks(model: str, mask: str) -> None:
    tokenizer = Tokenizer.load(hub_folder(model))
    encodings = reference(model).encode_batch(TEXTS)
    batch = collator(tokenizer, mask=mask, mask_probability=0.2)(
        [{"input_ids": each.ids} for each in encodings]
    )
    chosen = batch["labels"] != -100
    restored = np.where(chosen, batch["labels"], batch["input_ids"])
    split_words = 0
    for row, encoding in enumerate(encodings):
        padding = restored.shape[1] - len(encoding)
        assert restored[row].tolist() == encoding.ids + [tokenizer.special_ids["pad"]] * padding
        assert batch["attention_mask"][row].tolist() == [1] * len(encoding) + [0] * padding
        assert not chosen[row, 0]
        assert not chosen[row, len(encoding) - 1 :].any()
        assert chosen[row].sum() <= round(len(encoding) * 0.2)
        words, flags = np.array(encoding.word_ids[1:-1]), chosen[row, 1 : len(encoding) - 1]
        split_words += len({*words[flags]} & {*words[~flags]})
    assert (split_words == 0) == (mask != "token")
    assert chosen.sum() / batch["attention_mask"].sum() == pytest.approx(0.2, abs=0.005)
    assert (batch["input_ids"][chosen] == tokenizer.special_ids["mask"]).mean() == pytest.approx(
        0.8, abs=0.02
    )
    assert (batch["input_ids"][chosen] == batch["labels"][chosen]).mean() == pytest.approx(0.1, abs=0.02)


def test_each_call_is_new_and_the_seed_decides_all(bert: Tokenizer) -> None:
    rows = bert.encode_batch(TEXTS[:8])
    first, twin, other = (collator(bert, seed=seed) for seed in (1, 1, 2))
    batches = [first(rows), first(rows), other(rows)]
    assert len({batch["labels"].tobytes() for batch in batches}) == 3
    assert_same(twin(rows), batches[0])
    assert_same(pickle.loads(pickle.dumps(twin))(rows), batches[1])


def test_within_an_epoch_only_the_row_decides(bert: Tokenizer) -> None:
    ids = bert.encode(TEXTS[0], add_special_tokens=True).astype(np.int64)
    masking = collator(bert)
    masking.set_epoch(1)
    alone = masking([ids])["labels"][0]
    on_the_left, before = np.pad(ids, (5, 0))[None], ids.copy()
    assert np.array_equal(masking([[*ids, *ids], ids.tolist()])["labels"][1, : len(ids)], alone)
    assert np.array_equal(masking(on_the_left)["labels"][0, 5:], alone)
    behind_a_mask = {"input_ids": on_the_left + (on_the_left == 0) * 2000, "attention_mask": on_the_left != 0}
    assert np.array_equal(masking(behind_a_mask)["labels"][0, 5:], alone)
    assert np.array_equal(ids, before)


def test_other_columns(bert: Tokenizer) -> None:
    examples = [
        {
            "input_ids": [2000] * size,
            "special_tokens_mask": [1] + [0] * (size - 1),
            "token_type_ids": [1] * size,
        }
        | {"next_sentence_label": size % 2, "weight": 0.5, "labels": [0], "offset_mapping": [(0, 1)] * size}
        for size in (2, 3)
    ]
    batch = collator(bert, mask_probability=1, pad_to_multiple_of=4)(examples)
    del batch["input_ids"]
    assert {name: rows.tolist() for name, rows in batch.items()} == {
        "token_type_ids": [[1, 1, 0, 0], [1, 1, 1, 0]],
        "attention_mask": [[1, 1, 0, 0], [1, 1, 1, 0]],
        "labels": [[-100, 2000, -100, -100], [-100, 2000, 2000, -100]],
        "next_sentence_label": [0, 1],
        "weight": [0.5, 0.5],
    }


def test_limits_on_predictions(bert: Tokenizer) -> None:
    def count(**options: object) -> list[int]:
        return (collator(bert, **options)([[2000] * 2000, []])["labels"] >= 0).sum(axis=1).tolist()

    assert [count(), count(max_predictions=7), count(mask_probability=0)] == [[300, 0], [7, 0], [0, 0]]


@pytest.mark.parametrize(
    ("options", "examples", "kind", "message"),
    [
        ({"mlm_probability": 0.1}, None, OptionError, "did you mean `mask_probability`"),
        ({"mask": "none"}, None, OptionError, "token, word or ngram"),
        ({"pairs": "next"}, None, OptionError, "unknown option"),
        ({"pad_to_multiple_of": 0}, None, OptionError, "pad_to_multiple_of"),
        ({}, [], InputError, "no examples"),
        ({}, [[30522]], InputError, "the id 30522"),
        ({}, [[-1]], InputError, "the id -1"),
        ({}, [[1.5]], TypeError, "whole numbers"),
        ({}, {"input_ids": [[5], [5, 6]], "weights": [[0.5], [1.0, 1.0]]}, InputError, "differ in shape"),
        ({}, [{"text": "a"}], InputError, "no input_ids"),
        ({}, [{"input_ids": [5], "text": "a"}], InputError, "'text' does not hold numbers"),
        ({}, [{"input_ids": [5, 6], "attention_mask": [1]}], InputError, "as long as"),
    ],
)
def test_misuse(
    bert: Tokenizer, options: dict, examples: object, kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=message):
        collator(bert, **options)(examples)


def test_a_tokenizer_without_a_mask_names_the_option(gpt2: Tokenizer) -> None:
    with pytest.raises(InputError, match="`mask_token`"):
        collator(gpt2)
