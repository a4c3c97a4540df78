import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tokenloom
from support.corpora import as_jsonl, mixed_scripts, write
from support.hub_files import hub_folder
from support.reference import GPT2, MULTILINGUAL, ROBERTA, UNCASED, reference, reference_from, reference_ids
from support.tricky_text import TRICKY
from tokenloom import InputError, OptionError, Tokenizer

TEXTS = TRICKY + mixed_scripts(200)


@pytest.mark.parametrize("model", [GPT2, ROBERTA, UNCASED, MULTILINGUAL])
def test_ids_and_text_equal_the_reference(model: str) -> None:
    ours, theirs = Tokenizer.load(hub_folder(model)), reference(model)
    expected = reference_ids(theirs, TEXTS)
    assert [ours.encode(text).tolist() for text in TEXTS] == expected
    assert ours.encode_batch(TEXTS).tolist() == expected
    framed = [encoding.ids for encoding in theirs.encode_batch_fast(TEXTS)]
    assert [ours.encode(text, add_special_tokens=True).tolist() for text in TEXTS] == framed
    assert ours.encode_batch(iter(TEXTS), add_special_tokens=True).tolist() == framed
    for skip in (False, True):
        assert ours.decode_batch(framed, skip_special_tokens=skip) == theirs.decode_batch(framed, skip)


@pytest.mark.parametrize("model", [GPT2, UNCASED])
def test_offsets_equal_the_reference(model: str) -> None:
    tokenizer = Tokenizer.load(hub_folder(model))
    for text in TEXTS:
        ours, theirs = (
            tokenizer.encode_with_offsets(text),
            reference(model).encode(text, add_special_tokens=False),
        )
        assert (ours.ids.tolist(), ours.word_ids.tolist()) == (theirs.ids, theirs.word_ids)
        assert [*map(tuple, ours.offsets.tolist())] == theirs.offsets


def test_strings_of_every_width_keep_their_characters(gpt2: Tokenizer) -> None:
    rng = random.Random(1)
    edges = "\x7f\x80\xff\u0100\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"
    texts = [
        "".join("a" * rng.randrange(40) + rng.choice(edges[:widest]) for _ in range(count))
        for widest in range(1, len(edges) + 1)
        for count in (1, 3, 500)
    ]
    sizes = [*map(sys.getsizeof, texts)]
    assert gpt2.decode_batch(gpt2.encode_batch(texts)) == texts
    assert [*map(sys.getsizeof, texts)] == sizes, "a copy in UTF-8 was left on the strings"


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_batch_keeps_its_order(gpt2: Tokenizer, threads: int) -> None:
    once = gpt2.encode_batch(TEXTS)
    batch = gpt2.encode_batch(TEXTS * 30, threads=threads)
    assert (batch.ids.dtype, batch.offsets.dtype) == (np.int32, np.int64)
    assert np.array_equal(batch.ids, np.tile(once.ids, 30))
    assert np.array_equal(batch.lengths, np.tile(once.lengths, 30))
    assert np.shares_memory(batch[-1], batch.ids)
    assert [ids.tolist() for ids in batch[4:6]] == once.tolist()[4:6]
    with pytest.raises(IndexError):
        batch[len(batch)]


def test_nothing_gives_nothing(gpt2: Tokenizer) -> None:
    assert gpt2.encode("").tolist() == gpt2.encode_batch([]).tolist() == []
    assert gpt2.encode_batch(["", ""]).tolist() == [[], []]
    assert gpt2.decode([]) == ""


def test_threads_share_a_tokenizer(bert: Tokenizer) -> None:
    texts = [" ".join(TEXTS[start::7]) for start in range(7)] * 4
    with ThreadPoolExecutor(4) as pool:
        assert [ids.tolist() for ids in pool.map(bert.encode, texts)] == bert.encode_batch(texts).tolist()


def test_files(bert: Tokenizer, tmp_path: Path) -> None:
    file = write(tmp_path / "a.jsonl", as_jsonl(TEXTS))
    for framed in (False, True):
        expected = bert.encode_batch(TEXTS * 2, add_special_tokens=framed).tolist()
        assert bert.encode_files([file, str(file)], add_special_tokens=framed).tolist() == expected
    damaged = write(tmp_path / "b.jsonl", b'{"text": "one"}\n{"text": \n')
    with pytest.raises(InputError, match=r"b\.jsonl:2: .*`skip_bad_records`") as raised:
        bert.encode_files(damaged)
    assert (raised.value.code, raised.value.file, raised.value.line) == ("bad_input", str(damaged), 2)
    kept = bert.encode_files(damaged, skip_bad_records=True)
    assert (kept.tolist(), kept.bad_records) == ([[2028]], 1)


def test_look_ups(bert: Tokenizer) -> None:
    assert len(bert) == bert.vocab_size == 30522
    assert bert.token_to_id("##ing") == reference(UNCASED).token_to_id("##ing")
    assert bert.id_to_token(bert.encode("hello")[0]) == "hello"
    assert [bert.token_to_id("no such"), bert.id_to_token(-1), bert.id_to_token(2**40)] == [None] * 3
    assert bert.special_ids["mask"] == 103
    assert [bert.is_special(id) for id in (103, 2000, -1)] == [True, False, False]


def test_pickles_and_saved_files_need_no_source(tmp_path: Path) -> None:
    source = write(tmp_path / "words.txt", (hub_folder(UNCASED) / "vocab.txt").read_bytes())
    tokenizer = Tokenizer.load(source, allow_special=True, lowercase=False)
    source.unlink()
    assert pickle.loads(pickle.dumps(tokenizer)).encode("Hello [SEP]").tolist() == [100, 102]
    assert Tokenizer.load(tokenizer.save(tmp_path / "saved")).encode("Hello").tolist() == [7592]


def test_training(tmp_path: Path) -> None:
    options = {"vocab_size": 400, "special_token": ["<a>", "<b>"]}
    trained = Tokenizer.train(documents=iter(TEXTS), **options)
    from_file = Tokenizer.train(
        write(tmp_path / "a.jsonl", as_jsonl(TEXTS)), output=tmp_path / "out", **options
    )
    assert (len(trained), trained.fingerprint) == (400, from_file.fingerprint)
    assert trained.is_special(trained.token_to_id("<b>"))
    assert trained.encode_batch(TEXTS).tolist() == reference_ids(reference_from(tmp_path / "out"), TEXTS)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda t: t.encode(None), TypeError, "must be a str, not NoneType"),
        (lambda t: t.encode_batch(["a", b"b"]), TypeError, "must be a str, not bytes"),
        (lambda t: t.encode_batch("text"), TypeError, "call encode"),
        (lambda t: t.encode_batch(["a"], threads=0), OptionError, "`threads` must be"),
        (
            lambda t: t.encode_batch(["a", "b\ud83d"]),
            InputError,
            "text 1 has half of a surrogate pair at index 1",
        ),
        (lambda t: t.decode([50257]), InputError, "no token has the id 50257"),
        (lambda t: t.decode(np.array([-100])), InputError, "no token has the id -100"),
        (lambda t: t.decode([2**32]), InputError, "no token has the id 4294967296"),
        (lambda t: t.decode([1.5]), TypeError, "whole numbers"),
        (lambda t: t.decode([[1]]), TypeError, "flat"),
        (lambda t: t.encode_files("a.txt", lowercase=True), OptionError, "Tokenizer.load"),
        (lambda t: Tokenizer.load("./missing/folder"), FileNotFoundError, "missing/folder"),
        (lambda t: Tokenizer.load(hub_folder(GPT2), lowercas=True), OptionError, "did you mean `lowercase`"),
        (lambda t: Tokenizer.load(__file__), tokenloom.TokenloomError, "test_tokenizer.py"),
    ],
)
def test_misuse(gpt2: Tokenizer, call: object, kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message):
        call(gpt2)
    assert gpt2.encode("Hello world").tolist() == [15496, 995]
