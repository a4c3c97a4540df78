import inspect
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tokenloom
from support.cli import simd_targets, succeed
from support.corpora import as_jsonl, mixed_scripts, write
from support.hub_files import hub_folder
from support.reference import GPT2, MULTILINGUAL, ROBERTA, UNCASED, reference, reference_from, reference_ids
from support.tricky_text import TRICKY
from tokenloom import Encodings, InputError, OptionError, Tokenizer

TEXTS = TRICKY + mixed_scripts(200)


@pytest.mark.parametrize("model", [GPT2, ROBERTA, UNCASED, MULTILINGUAL])
def test_ids_and_text_equal_the_reference(model: str) -> None:
    ours, theirs = Tokenizer.load(hub_folder(model)), reference(model)
    expected = reference_ids(theirs, TEXTS)
    assert [ours.encode(text).tolist() for text in TEXTS] == expected
    assert ours.encode_batch(TEXTS).tolist() == [*map(ours.encode_to_list, TEXTS)] == expected
    framed = [encoding.ids for encoding in theirs.encode_batch_fast(TEXTS)]
    assert [ours.encode(text, add_special_tokens=True).tolist() for text in TEXTS] == framed
    assert [ours.encode_to_list(text, add_special_tokens=True) for text in TEXTS] == framed
    assert ours.encode_batch(iter(TEXTS), add_special_tokens=True).tolist() == framed
    for skip in (False, True):
        texts = theirs.decode_batch(framed, skip)
        batch = ours.encode_batch(TEXTS, add_special_tokens=True)
        for rows in (framed, batch, iter(batch)):
            assert ours.decode_batch(rows, skip_special_tokens=skip) == texts
        assert [ours.decode(ids, skip_special_tokens=skip) for ids in framed] == texts
        stream = ours.decode_stream(skip_special_tokens=skip)
        assert ["".join(map(stream.push, ids)) + stream.finish() for ids in batch] == texts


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


def python(script: str, **variables: str) -> None:
    """Runs it in a new interpreter, with `gpt2` loaded."""
    start = "import sys, tokenloom\ngpt2 = tokenloom.Tokenizer.load(sys.argv[1], allow_special=True)\n"
    subprocess.run(
        [sys.executable, "-c", start + script, hub_folder(GPT2)],
        check=True,
        env=os.environ | variables,
        timeout=120,
    )


EVERY_WIDTH = r"""
import random
rng = random.Random(1)
edges = "\0\x7f\x80\xff\u0100\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"
texts = [
    "".join("a" * rng.randrange(gap) + rng.choice(edges[:widest]) for _ in range(count))
    for widest in range(1, len(edges) + 1)
    for gap, counts in ((1, range(100)), (80, (1, 3, 500)))
    for count in counts
]
texts.append("".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000, 37)])))
sizes = [*map(sys.getsizeof, texts)]
batch = gpt2.encode_batch(texts)
decoded = gpt2.decode_batch(batch)
assert decoded == texts
assert [*map(str.isascii, decoded)] == [*map(str.isascii, texts)]
assert [*map(sys.getsizeof, texts)] == sizes, "a copy in UTF-8 was left on the strings"
# Each byte of GPT-2's tokens is spelt as one character.
for ids, text in zip(batch, texts):
    assert len("".join(map(gpt2.id_to_token, ids))) == len(text.encode())
for index in (*range(70), 8191, 8192, 9000):
    for rest in ("\ud83d\ude00", "\udfff\U00010000"):
        try:
            gpt2.encode("a" * index + rest)
            raise AssertionError(index)
        except tokenloom.InputError as error:
            assert f"at index {index}," in str(error)
"""


def test_strings_of_every_width_keep_their_characters() -> None:
    for target in simd_targets():
        python(EVERY_WIDTH, TOKENLOOM_SIMD=target)


def test_lists_need_no_heavy_module() -> None:
    python("""
assert gpt2.encode_to_list("Hello world") == [15496, 995]
assert gpt2.decode([15496, 995]) == "Hello world"
assert {name for name in sys.modules if name.startswith(("tokenloom.", "numpy"))} == {
    "tokenloom._core", "tokenloom.keywords", "tokenloom.tokenizer"
}
assert gpt2.decode_stream().push(15496) + gpt2.decode_batch([[995]])[0] == "Hello world"
assert "numpy" not in sys.modules
assert set(tokenloom.__all__) <= set(dir(tokenloom)) and not hasattr(tokenloom, "nothing")
from tokenloom import *
""")


def test_threads_may_race_for_the_first_array() -> None:
    python("""
from concurrent.futures import ThreadPoolExecutor
calls = [
    lambda: gpt2.encode("Hi"),
    lambda: gpt2.encode_batch(["Hi"]).ids,
    lambda: gpt2.encode_with_offsets("Hi").ids,
    lambda: gpt2.encode_to_list(gpt2.decode((17250,))),
]
with ThreadPoolExecutor(8) as pool:
    assert [*pool.map(lambda call: list(call()), calls * 2)] == [[17250]] * 8
""")


def test_any_array_of_ids_decodes(gpt2: Tokenizer) -> None:
    ids = np.array([15496, 995, 0])
    for kind in ("<i4", "<u4", ">i4", "<u2", "<i8"):
        assert gpt2.decode(ids.astype(kind)) == "Hello world!"
        assert gpt2.decode(ids.astype(kind)[::2]) == "Hello!"
    assert gpt2.decode(np.tile(ids, 800_000).astype(np.int32)) == "Hello world!" * 800_000


def test_broken_characters_decode_as_in_the_reference(gpt2: Tokenizer) -> None:
    rng = random.Random(2)
    rows = [rng.choices(range(256), k=rng.randrange(60)) for _ in range(500)]
    assert gpt2.decode_batch(rows) == reference(GPT2).decode_batch(rows)


def test_a_stream_never_splits_a_character(gpt2: Tokenizer) -> None:
    first, second = gpt2.encode_to_list("😀")
    stream = gpt2.decode_stream()
    assert [stream.push([15496, first]), stream.push(second)] == ["Hello", "😀"]
    assert stream.push(np.array(first)) == ""
    with pytest.raises(InputError, match="50257"):
        stream.push([second, 50257])
    assert [stream.finish(), stream.finish(), stream.push(np.array([15496]))] == ["\ufffd", "", "Hello"]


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


def test_compiles_as_the_command_does(tmp_path: Path) -> None:
    file = tmp_path / "a.loom"
    succeed("compile", hub_folder(ROBERTA), "--special-token=<a>", "--output", file)
    assert Tokenizer.load(hub_folder(ROBERTA), special_token=["<a>"]).compile() == file.read_bytes()
    copy = pickle.loads(pickle.dumps(Tokenizer.load(file, allow_special=True)))
    assert copy.encode_to_list("Hello<a>") == [31414, 50265]


def test_short_calls_behave_as_python_methods(bert: Tokenizer) -> None:
    encode, to_list, decode = pickle.loads(pickle.dumps((bert.encode, bert.encode_to_list, bert.decode)))
    assert encode(text="hi", add_special_tokens=1).tolist() == [101, *to_list("hi"), 102]
    assert decode(skip_special_tokens=np.True_, ids=[101, 7632]) == "hi"
    assert str(inspect.signature(bert.encode)) == "(text, *, add_special_tokens=False)"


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
        (lambda t: t.encode(), TypeError, r"expected encode\(text, \*, add_special_tokens=False\)"),
        (lambda t: t.encode("a", True), TypeError, "expected encode"),
        (lambda t: t.encode("a", text="b"), TypeError, "expected encode"),
        (lambda t: t.decode([1], skip=True), TypeError, "expected decode"),
        (lambda t: Tokenizer.__new__(Tokenizer).encode("a"), TypeError, "comes from `load`"),
        (lambda t: t.decode_stream().push(1.5), TypeError, "'float' object cannot be .* integer"),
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
        (lambda t: t.decode(np.array([1, -100], np.int32)), InputError, "no token has the id -100"),
        (lambda t: t.decode_batch(Encodings(np.array([1]), np.array([0, 2]))), InputError, "offsets must"),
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
