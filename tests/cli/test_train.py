"""Training, against Hugging Face's ByteLevelBPETokenizer."""

import json
import random
import signal
import string
import subprocess
import time
from pathlib import Path

import pytest
from support.cli import command, contents, refusal, simd_targets, succeed
from support.corpora import as_jsonl, as_text, chinese_sentence, documents, mixed_scripts, write
from support.peak_memory import peak_bytes
from support.training import SPECIAL_TOKENS, reference_files, train, trained_files
from support.tricky_text import TRICKY
from tokenizers import ByteLevelBPETokenizer, Tokenizer

TEXTS = mixed_scripts(3000) + TRICKY
FILES = ["manifest.json", "merges.txt", "tokenizer.json", "vocab.json"]


def random_words(count: int, letters: int) -> bytes:
    """Ten to a line, and nearly all distinct."""
    table = bytes(ord(string.ascii_lowercase[byte % 26]) for byte in range(256))
    text = bytearray(random.Random(1).randbytes(count * (letters + 1)).translate(table))
    text[letters :: letters + 1] = b"         \n" * (count // 10)
    return bytes(text)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"vocab_size": 3000, "special_tokens": SPECIAL_TOKENS},
        {"vocab_size": 100, "special_tokens": SPECIAL_TOKENS},
        {"vocab_size": 70000, "min_frequency": 0},
        {"min_frequency": 50},
        {"vocab_size": 2000, "special_tokens": ["z", "aa", "ĠĠ", "<s>", "<s>", 'a "b"\\\n', "語"]},
    ],
    ids=str,
)
def test_records_are_counted_whole(tmp_path: Path, out: Path, options: dict) -> None:
    corpus = write(tmp_path / "a.jsonl", as_jsonl(TEXTS))
    assert train([corpus], out, **options) == reference_files(TEXTS, **options)


def test_text_files_are_counted_line_by_line(tmp_path: Path, out: Path) -> None:
    text = "".join(TEXTS).replace("\r", "")
    files = [
        write(tmp_path / "a.txt", f"{text} \n\n\n  no final line feed".encode()),
        write(tmp_path / "b.txt", as_text(documents(2000))),
        write(tmp_path / "c.txt", as_text(documents(300, chinese_sentence))),
    ]
    assert train(files, out, vocab_size=8000) == reference_files(files, vocab_size=8000)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_bom_and_line_ends_change_nothing(tmp_path: Path, out: Path, line_end: bytes) -> None:
    text = as_text(documents(1000)).replace(b".\n", b". \n")
    saved = write(tmp_path / "saved.txt", b"\xef\xbb\xbf" + text.replace(b"\n", line_end))
    assert train([saved], out, min_frequency=1) == reference_files(
        [write(tmp_path / "a.txt", text)], min_frequency=1
    )


def test_threads_and_simd_change_no_byte(tmp_path: Path) -> None:
    corpus = write(tmp_path / "a.jsonl", as_jsonl(TEXTS * 3))
    runs = [(threads, None) for threads in (1, 2, 7, 64)] + [(2, target) for target in simd_targets()]
    for number, (threads, simd) in enumerate(runs):
        out = tmp_path / str(number)
        succeed("train", corpus, "--output", out, "--vocab-size=5000", "--threads", threads, simd=simd)
        assert contents(out) == contents(tmp_path / "0")


def test_counts_that_workers_hand_on_early_are_kept(tmp_path: Path, out: Path) -> None:
    # One thread's table fills up, and those of four do not.
    text = random_words(1_200_000, 6)
    corpus = write(tmp_path / "a.txt", text)
    assert train([corpus], out, threads=1, vocab_size=400) == train([corpus], out, threads=4, vocab_size=400)
    statistics = json.loads((out / "manifest.json").read_bytes())["statistics"]
    words = text.replace(b" ", b"| ").replace(b"\n", b"|\n|").split(b"|")[:-1]
    assert (statistics["words"], statistics["distinct_words"]) == (len(words), len(set(words)))


def test_hugging_face_and_encode_agree_on_the_files(tmp_path: Path, out: Path) -> None:
    corpus = write(tmp_path / "a.jsonl", as_jsonl(TEXTS))
    train([corpus], out, vocab_size=4000, special_tokens=SPECIAL_TOKENS)
    whole = Tokenizer.from_file(str(out / "tokenizer.json"))
    pair = ByteLevelBPETokenizer(str(out / "vocab.json"), str(out / "merges.txt"))
    assert whole.encode("<mask><sep>").ids == [3, 4]
    whole.encode_special_tokens = True
    expected = [whole.encode(text).ids for text in TRICKY]
    assert [pair.encode(text).ids for text in TRICKY] == expected
    assert whole.decode_batch(expected) == TRICKY
    for source in (out, out / "vocab.json"):
        lines = succeed(
            "encode", "-", "--input-format=jsonl", "--tokenizer", source, stdin=as_jsonl(TRICKY)
        ).stdout
        assert [json.loads(line) for line in lines.splitlines()] == expected


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_the_budget_does_not_depend_on_threads(tmp_path: Path, out: Path, threads: int) -> None:
    # The line feed and these make 1 MiB to the byte, however often they come.
    words = [letter * 2**16 for letter in "abcdefghijklmno"] + ["p" * (2**16 - 1)]
    text = "".join(f"{word}\n" for word in words).encode() * 4
    flags = ["--output", out, "--word-budget=1", "--vocab-size=260", "--threads", threads]
    message = refusal("train", write(tmp_path / "over.txt", text + b"q"), *flags)
    assert "sample" in message
    assert "--word-budget" in message
    assert not out.exists()
    succeed("train", write(tmp_path / "within.txt", text), *flags)


def test_memory_follows_the_distinct_words(tmp_path: Path) -> None:
    corpus = write(tmp_path / "a.txt", as_text(documents(3000)))
    once, often = (
        peak_bytes("train", *[corpus] * count, "--output", tmp_path / str(count), "--threads=2", "--quiet")
        for count in (2, 100)
    )
    assert often < once + 16 * 2**20


@pytest.mark.parametrize(
    "words",
    [
        "{} --special-token <a> -b",
        "{} --special-token <a> --special-token=-b",
        "--special-token <a> --special-token=-b {}",
        "--special-token=<a> --special-token -b {}",
    ],
)
def test_ways_to_give_special_tokens(corpus: Path, out: Path, words: str) -> None:
    succeed("train", *(word.format(corpus) for word in words.split()), "--output", out)
    assert list(json.loads(trained_files(out)["vocab.json"]))[:3] == ["<a>", "-b", "!"]


@pytest.mark.parametrize(
    ("flag", "hint"),
    [
        ("--special-token ", "empty"),
        ("--special-token=\udcff", "UTF-8"),
        ("--vocab-size=0", "--vocab-size"),
        ("--tokenizer=gpt2", "unknown option"),
        ("--documents=file", "unknown option"),
    ],
)
def test_misuse(corpus: Path, out: Path, flag: str, hint: str) -> None:
    assert hint in refusal("train", corpus, "--output", out, *flag.split(" "), status=2)
    assert not out.exists()


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [("a.txt", b"aa bb\n", b"c\xffc\n"), ("a.jsonl", b'{"text":"aa bb\\n"}\n', b"{\n")],
)
def test_a_bad_record(tmp_path: Path, out: Path, name: str, good: bytes, bad: bytes) -> None:
    corpus = write(tmp_path / name, good * 50_000 + bad + good)
    assert f"{name}:50001:" in refusal("train", corpus, "--output", out)
    assert not out.exists()
    assert train([corpus], out, "--skip-bad-records", min_frequency=1) == reference_files(
        ["aa bb\n"], min_frequency=1
    )
    statistics = json.loads((out / "manifest.json").read_bytes())["statistics"]
    assert (statistics["documents"], statistics["bad_records"]) == (50_001, 1)


def test_inputs_without_text(tmp_path: Path, corpus: Path, out: Path, bert: list) -> None:
    assert "no text" in refusal("train", "-", "--output", out)
    succeed("encode", corpus, *bert, "--output", tmp_path / "store")
    assert "train takes text" in refusal("train", tmp_path / "store", "--output", out)
    assert not out.exists()


def test_the_summary_says_why_a_vocabulary_is_short(corpus: Path, out: Path) -> None:
    assert (
        b"short of 30,000, as no other pair occurs 2 times"
        in succeed("train", corpus, "--output", out).stderr
    )


def test_running_again(corpus: Path) -> None:
    out = corpus.parent / "tokenizer"
    same = ["train", corpus.parent, "--output", out, "--special-token", "a b"]
    succeed(*same)
    before = contents(out)
    assert list(before) == FILES
    assert b"already complete" in succeed(*same).stderr
    (out / "merges.txt").unlink()
    succeed(*same)
    assert "another --special-token" in refusal(*same[:-1], "a", "b")
    assert "no text" in refusal("train", "-", "--output", out, "--overwrite")
    assert contents(out) == before
    succeed(*same, "c", "--overwrite")
    assert contents(out) != before


def test_other_files_are_never_replaced(tmp_path: Path, corpus: Path, out: Path, bert: list) -> None:
    write(out / "tokenizer.json", b"mine")
    assert "in the way" in refusal("train", corpus, "--output", out, "--overwrite")
    assert contents(out) == {"tokenizer.json": b"mine"}
    jobs = {"train": ["train", corpus], "mlm": ["mlm", corpus, *bert]}
    for first, second in [("train", "mlm"), ("mlm", "train")]:
        succeed(*jobs[first], "--output", tmp_path / first)
        before = contents(tmp_path / first)
        assert "share a folder" in refusal(*jobs[second], "--output", tmp_path / first, "--overwrite")
        assert contents(tmp_path / first) == before


def test_an_interrupt_after_reading_leaves_nothing(out: Path) -> None:
    arguments = command("train", "-", "--output", out, "--vocab-size=16000000", "--min-frequency=1")
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # Merging these to the end would take several seconds.
        process.stdin.write(random_words(200_000, 40))
        process.stdin.close()
        time.sleep(0.3)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert not out.exists()
