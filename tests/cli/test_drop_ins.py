"""`tokenloom as PROGRAM`: its flags, its defaults and its files."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from support.cli import contents, refusal, succeed
from support.corpora import as_text, documents, write
from support.examples import END, gpt2_ids, read_chunks, read_file
from support.hub_files import hub_folder
from support.megatron import read_store
from support.reference import GPT2, ROBERTA, UNCASED, reference, reference_ids
from support.shards import read_manifest

GPT2_FILES = ["--vocab_file", "gpt2-vocab.json", "--merge_file", "gpt2-merges.txt"]
BORT = ["as", "bort", "--input_file", "a.txt", "--output_dir", "out"]
GOOGLE = ["as", "google-bert", "--input_file=a.txt", "--vocab_file=words.txt", "--output_file=out/x"]
MINDSPORE = ["as", "mindspore-gpt2", "--input_file", "in put.txt", "--output_file", "lm", *GPT2_FILES]
MEGATRON = ["as", "megatron", "--input", "in.json", "--output-prefix", "my", "--vocab-file", "words.txt"]
LOWER = "--tokenizer-type=BertWordPieceLowerCase"


@pytest.fixture(autouse=True)
def workplace(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """A home folder with a corpus, vocabularies under odd names, and the hub's models in its cache."""
    monkeypatch.chdir(tmp_path)
    for name, value in {"HOME": tmp_path, "HF_HUB_CACHE": tmp_path / "hub", "HF_HUB_OFFLINE": 1}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("MXNET_HOME", raising=False)
    for model in (GPT2, ROBERTA):
        cached = tmp_path / "hub" / f"models--{model.replace('/', '--')}"
        write(cached / "refs/main", b"0" * 40)
        shutil.copytree(hub_folder(model), cached / "snapshots" / ("0" * 40), copy_function=os.symlink)
    Path("gpt2-vocab.json").symlink_to(hub_folder(GPT2) / "vocab.json")
    Path("gpt2-merges.txt").symlink_to(hub_folder(GPT2) / "merges.txt")
    Path("words.txt").symlink_to(hub_folder(UNCASED) / "vocab.txt")
    for seed, name in enumerate("abcde"):
        write(Path(f"{name}.txt"), as_text(documents(8, seed=seed)))


def test_bort_writes_ragged_deflated_parts_with_robertas_ids() -> None:
    succeed(
        *BORT, "--input_file=~/a.txt,[b-e].txt", "--num_outputs", 4, "--whole_word_mask", "--num_workers", 2
    )
    flags = ["--layout=bort", "--compress", "--mask=word", "--shards=4", "--tokenizer", hub_folder(ROBERTA)]
    succeed("mlm", "?.txt", *flags, "--output=ours")
    parts = [f"part-00{number}.npz" for number in range(4)]
    assert list(contents(Path("out"))) == ["manifest.json", *parts]
    assert all(Path("out", part).read_bytes() == Path("ours", part).read_bytes() for part in parts)
    for example in read_file(Path("out/part-000.npz")):
        assert len(example) == 7
        assert [id for id in example["input_ids"] if id < 4] == [0, 2, 2]


def test_bort_makes_no_more_parts_than_there_are_files() -> None:
    assert "--shards 3" in succeed(*BORT, "--num_outputs=3").stderr.decode()
    assert len(read_manifest(Path("out"))["files"]) == 1


def test_borts_wordpiece_names_need_gluonnlps_own_ids() -> None:
    flags = [*BORT, "--dataset_name", "book_corpus_wiki_en_uncased"]
    assert ".vocab" in refusal(*flags, status=2)
    assert ".vocab" in refusal(*flags, "--tokenizer=words.txt", status=2)
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "b", "a", "B", "##c"]
    roles = {
        f"{role}_token": tokens[id] for id, role in enumerate(["unknown", "padding", "cls", "sep", "mask"])
    }
    ids = {"idx_to_token": tokens, "token_to_idx": {token: id for id, token in enumerate(tokens)}}
    vocabulary = ids | roles | {"reserved_tokens": tokens[1:5]}
    write(Path(".mxnet/models/book_corpus_wiki_en_uncased-a6607397.vocab"), json.dumps(vocabulary).encode())
    write(Path("a.txt"), b"B\nB\n\nB\nB\n")
    succeed(*flags)
    for example in read_file(Path("out/part-000.npz")):
        assert (example["input_ids"][0], example["input_ids"][-1], example["masked_lm_ids"]) == (2, 3, [5])


def test_google_bert_writes_the_named_tfrecords_with_its_defaults() -> None:
    succeed(*GOOGLE, "--output_file=out/a.tfrecord,out/b", "--do_whole_word_mask=True")
    flags = (
        "--layout=google --format=tfrecord --max-length=128 --max-predictions=20 --dupe-factor=10 --mask=word"
    )
    succeed("mlm", "a.txt", *flags.split(), "--shards=2", "--tokenizer", hub_folder(UNCASED), "--output=ours")
    theirs = contents(Path("out"))
    assert list(theirs) == ["a.tfrecord", "a.tfrecord.manifest.json", "b"]
    assert [theirs["a.tfrecord"], theirs["b"]] == list(contents(Path("ours")).values())[1:]
    succeed("verify", "out")
    succeed("verify", "out/a.tfrecord")


@pytest.mark.parametrize(
    ("flags", "lowers"), [([], True), (["--do_lower_case=False"], False), (["--nodo_lower_case"], False)]
)
def test_google_berts_booleans(flags: list[str], lowers: bool) -> None:
    succeed(*GOOGLE, *flags)
    statistics = json.loads(Path("out/x.manifest.json").read_bytes())["statistics"]
    assert (statistics["unknown_tokens"] == 0) == lowers


def test_megatron_writes_a_store_for_each_key() -> None:
    records = [{"text": "One. Two.", "title": ["a", "b"]}, {"text": "", "title": ["c"]}]
    write(Path("in.json"), "".join(f"{json.dumps(record)}\n" for record in records).encode())
    files = [
        "--vocab-file=gpt2-vocab.json",
        "--merge-file=gpt2-merges.txt",
        "--tokenizer-type=GPT2BPETokenizer",
    ]
    succeed(*MEGATRON, *files, "--json-keys", "text", "title", "--append-eod", "--workers", 2)
    assert read_store(Path("my_text_document")).sentences() == [[[*gpt2_ids("One. Two."), END]], []]
    assert read_store(Path("my_title_document")).sentences() == [[[64], [65, END]], [[66, END]]]


def test_libais_flags_split_sentences_and_end_with_the_padding() -> None:
    write(Path("in.json"), b'{"text": "It rains. We stay."}\n')
    succeed(
        *MEGATRON, "--tokenizer-name=BertTokenizer", "--do-lower-case", "--split-sentences", "--append-eod"
    )
    first, second = reference_ids(reference(UNCASED), ["It rains.", "We stay."])
    assert read_store(Path("my_text_sentence")).sentences() == [[first, [*second, 0]]]


@pytest.mark.parametrize(
    ("line", "length", "ids", "used"),
    [
        ("Hello world", 6, [END, 15496, 995, END, END, END], 4),
        ("a b c d e f", 6, [END, 269, 288, 304, 277, END], 6),
        ("a b c\td e", 7, [END, 275, 269, END, 67, 304, END], 7),
        ("a \t b", 8, [END, 64, 220, END, 275, END, END, END], 6),
        ("\ta\tb c d e f\t", 6, [END, 64, END, 304, 277, END], 6),
    ],
)
def test_mindspores_rows(line: str, length: int, ids: list[int], used: int) -> None:
    write(Path("in put.txt"), f"\n{line}\n".encode())
    assert "1 blank line" in succeed(*MINDSPORE, "--max_seq_length", length, "--format=jsonl").stderr.decode()
    mask = [int(at < used) for at in range(length)]
    assert read_file(Path("lm")) == [{"input_ids": ids, "input_mask": mask, "label_ids": ids}]


@pytest.mark.parametrize(("splits", "names"), [(1, ["lm"]), (11, [f"lm{number:02}" for number in range(11)])])
def test_mindspores_file_names(splits: int, names: list[str]) -> None:
    write(Path("in put.txt"), b"a\n" * 11)
    succeed(*MINDSPORE, "--max_seq_length=8", "--num_splits", splits)
    expected = {*names, *(f"{name}.db" for name in names), f"{names[0]}.manifest.json"}
    assert {file.name for file in Path().glob("lm*")} == expected


def test_dialogpt_names_its_folder_and_finds_the_weights() -> None:
    write(Path("my chat.tsv"), b"1 hi there EOS 0 hello\t1 how are you\nno tab\na\tb\tc\n")
    summary = succeed(
        "as", "dialogpt", "--corpus", "my chat.tsv", "--reverse", "--max_seq_len", 16
    ).stderr.decode()
    assert "2 bad records" in summary
    assert "my chat.tsv:2" in summary
    folder = Path("my chat.16len.reverse.db")
    assert list(contents(folder)) == ["db.dat", "db.dir", "manifest.json", "meta.json"]
    (record,) = read_chunks(folder / "db")["chunk_0"]
    assert record["lm_labels"] == [-1, -1, -1, -1, -1, 5303, 612, END]
    meta = {"n_example": 1, "chunk_size": 65536, "max_seq_len": 16, "reverse": True, "two_turn": False}
    assert json.loads((folder / "meta.json").read_bytes()) == meta


def test_dialogpt_takes_a_number_as_text_and_refuses_a_mixture() -> None:
    write(Path("in.tsv"), b"2020 was bad\t0 dogs\nhi\tthere\n")
    succeed("as", "dialogpt", "--corpus", "in.tsv", "--two_turn")
    record = read_chunks(Path("in.128len.2turn.db/db"))["chunk_0"][0]
    assert record["input_ids"][:6] == [*gpt2_ids("2020 was bad"), END, *gpt2_ids("0 dogs")]
    write(Path("in.tsv"), b"0.0 a\t1.0 b\n" * 30_000 + b"hi\tthere\n")
    assert "in.tsv:30001: a turn here has no weight, but one on line 1 has" in refusal(
        "as", "dialogpt", "--corpus=in.tsv"
    )
    assert not Path("in.128len.db").exists()


def test_dialogpt_auto_writes_single_turns_and_skips_long_ones() -> None:
    write(Path("in.tsv"), b"hi there\thello hello\nhi there\thello\n")
    assert (
        "1 dialogue too long"
        in succeed("as", "dialogpt-auto", "--corpus=in.tsv", "--max_seq_len=5").stderr.decode()
    )
    (record,) = read_chunks(Path("in.db/db"))["chunk_0"]
    assert list(record.items()) == [
        ("conv_id", 0),
        ("input_ids", [5303, 612, END, 31373, END]),
        ("position_ids", [0, 1, 2, 3, 4]),
        ("token_type_ids", [0] * 5),
        ("lm_labels", [-1, -1, 31373, END, -1]),
        ("weights", [0, 0, 1, 1, 0]),
        ("input_len", 5),
    ]
    assert json.loads(Path("in.db/meta.json").read_bytes()) == {
        "n_example": 1,
        "chunk_size": 65536,
        "max_seq_len": 5,
    }


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["as", "roberta"], "bort, google-bert"),
        (["as", "bort", "--output_dir=out"], "--input_file is required"),
        ([*BORT, "--max_seq_length=4"], "--max_seq_length must be at least 5"),
        ([*BORT, "--dupe_facter=2"], "did you mean --dupe_factor"),
        ([*BORT, "--dataset_name=other"], "--dataset_name"),
        ([*GOOGLE, "--do_lower_case", "False"], '"False" belongs to no flag'),
        ([*GOOGLE, "--output_file=out/a,elsewhere/b"], "--output_file"),
        ([*MEGATRON, LOWER, "--do-chinese-wwm"], "--do-chinese-wwm"),
        ([*MEGATRON, LOWER, "--keep-newlines"], "--keep-newlines"),
        ([*MEGATRON, LOWER, "--partitions=2"], "--partitions"),
        ([*MEGATRON, LOWER, "--dataset-impl=lazy"], "--dataset-impl"),
        ([*MEGATRON, "--tokenizer-type=NullTokenizer"], "--tokenizer-type"),
        (MINDSPORE, "--max_seq_length is required"),
        ([*MINDSPORE, "--max_seq_length=8", "--num_splits=1001"], "--num_splits"),
        (["as", "dialogpt-auto", "--corpus=a.txt"], ".tsv"),
    ],
)
def test_a_flag_that_cannot_be_honoured_is_refused_by_name(words: list[str], cause: str) -> None:
    before = set(Path().iterdir())
    assert cause in refusal(*words, status=2)
    assert set(Path().iterdir()) == before


def test_our_own_flags_win() -> None:
    succeed(*BORT, "--max_seq_length=64", "--max-length=32", "--layout=tokenloom", "--no-compress")
    with np.load("out/part-000.npz") as arrays:
        assert arrays["input_ids"].shape[1] == 32


def test_each_program_has_help() -> None:
    assert "mindspore-gpt2" in succeed("as", "--help").stdout.decode()
    assert "--max_predictions_per_seq" in succeed("as", "bort", "--help").stdout.decode()
