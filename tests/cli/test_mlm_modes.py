"""Order pairs, lone segments, n-gram masks, epochs and layouts. A made-up vocabulary gives each word of the
corpus its own id, so an example shows where its tokens came from."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import pytest
from support.cli import refusal, succeed
from support.corpora import as_text, documents, write
from support.examples import Example, make, read_examples
from support.megatron import write_store
from support.reference import ROBERTA, UNCASED, reference
from support.shards import read_manifest

CLS, SEP, MASK, FIRST_WORD = 2, 3, 4, 5
Lengths = list[list[int]]


class Numbered:
    """A store, as another program would write it, whose ids count up through these sentences."""

    def __init__(
        self, folder: Path, lengths: Lengths, pieces: Iterable[int] = (), marked: Iterable[int] = ()
    ) -> None:
        self.folder = folder
        self.size = FIRST_WORD + sum(map(sum, lengths))
        pieces, marked = set(pieces), set(marked)
        words = [f"{'##' * (id in pieces)}w{id}" for id in range(FIRST_WORD, self.size)]
        write(
            folder / "vocab.txt", "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]).encode()
        )
        ids = (id + self.size * (id in marked) for id in range(FIRST_WORD, self.size))
        self.documents = [[[next(ids) for _ in range(length)] for length in document] for document in lengths]
        write_store(folder / "store", self.documents)
        self.command = [
            "mlm",
            folder / "store",
            "--tokenizer",
            folder / "vocab.txt",
            "--output",
            folder / "out",
        ]

    def mlm(self, *flags: object) -> list[Example]:
        succeed(*self.command, "--overwrite", *flags)
        return read_examples(self.folder / "out")


def random_lengths(count: int) -> Lengths:
    rng = random.Random(1)
    return [[rng.choice([1, 3, 5, 8, 8, 13, 70]) for _ in range(rng.randint(1, 14))] for _ in range(count)]


def segments_of(example: Example) -> list[list[int]]:
    ids = example["input_ids"][: example["valid_lengths"]]
    assert (ids[0], ids[-1]) == (CLS, SEP)
    return [list(run) for special, run in groupby(ids[1:], lambda id: id == SEP) if not special]


def assert_same_distribution(ours: Iterable[object], twins: Iterable[object]) -> None:
    """Each outcome's share must be within five standard errors of the twin's."""
    first, second = Counter(ours), Counter(twins)
    for outcome in first | second:
        pooled = (first[outcome] + second[outcome]) / (first.total() + second.total())
        error = (pooled * (1 - pooled) * (1 / first.total() + 1 / second.total())) ** 0.5
        assert abs(first[outcome] / first.total() - second[outcome] / second.total()) <= 5 * error, outcome


def twin_order_pairs(
    lengths: Lengths, cap: int, short: float, rng: random.Random
) -> Iterator[tuple[int, int, int]]:
    for document in (document for document in lengths if len(document) >= 2):
        row: list[int] = []
        for index, length in enumerate(document):
            if not row:
                target = rng.randint(2, cap) if rng.random() < short else cap
            row.append(length)
            remaining = len(document) - index - 1
            if remaining == 0 or (sum(row) >= target and len(row) >= 2 and remaining >= 2):
                split = rng.randint(1, len(row) - 1)
                label = int(rng.random() < 0.5)
                a, b = (sum(row[:split]), sum(row[split:]))[:: -1 if label else 1]
                while a + b > target:
                    a, b = (a - 1, b) if a > b else (a, b - 1)
                yield label, a, b
                row = []


def twin_spans(
    words: list[list[list[int]]], quota: int, weights: list[float], rng: random.Random
) -> set[int]:
    """`words` holds, for each segment, each word's positions."""
    starts = [(segment, index) for segment in words for index in range(len(segment))]
    rng.shuffle(starts)
    chosen: set[int] = set()
    for segment, index in starts:
        span = segment[index : index + rng.choices(range(1, len(weights) + 1), weights)[0]]
        while len(chosen) + sum(map(len, span)) > quota:
            span = span[:-1]
        positions = {position for word in span for position in word}
        if not positions & chosen:
            chosen |= positions
    return chosen


def chosen_in(example: Example) -> set[int]:
    cells = zip(example["masked_lm_positions"], example["masked_lm_weights"], strict=True)
    return {position for position, weight in cells if weight}


def test_order_rows_close_as_in_libai(tmp_path: Path) -> None:
    flags = ["--pairs=order", "--mask=none", "--max-length=11", "--short-probability=0", "--no-shuffle"]
    first, second = Numbered(tmp_path, [[4] * 5]).mlm(*flags)
    assert sorted(chain(*segments_of(first))) == list(range(5, 13))
    assert set(chain(*segments_of(second))) < set(range(13, 25))
    assert second["valid_lengths"] == 11


@pytest.mark.parametrize("short", [0, 0.3])
def test_order_pairs_are_true_and_distributed_as_the_twins(tmp_path: Path, short: float) -> None:
    lengths = random_lengths(300)
    corpus = Numbered(tmp_path, lengths)
    document_of = {id: n for n, document in enumerate(corpus.documents) for ids in document for id in ids}
    flags = [
        "--pairs=order",
        "--mask=none",
        "--max-length=35",
        "--short-probability",
        short,
        "--dupe-factor=20",
    ]
    ours = []
    for example in corpus.mlm(*flags):
        a, b = segments_of(example)
        assert (a, b) == (list(range(a[0], a[-1] + 1)), list(range(b[0], b[-1] + 1)))
        assert len({document_of[id] for id in a + b}) == 1
        assert example["next_sentence_labels"] == (a[0] > b[0])
        ours.append((example["next_sentence_labels"], len(a), len(b)))
    twins = list(twin_order_pairs(lengths * 20, 32, short, random.Random(1)))
    assert len(ours) == pytest.approx(len(twins), rel=0.01)
    for view in (lambda row: row[:2], lambda row: row[2], lambda row: row[1] + row[2]):
        assert_same_distribution(map(view, ours), map(view, twins))
    lone = sum(len(document) == 1 for document in lengths)
    assert read_manifest(tmp_path / "out")["statistics"]["short_documents"] == lone > 0


@pytest.mark.parametrize(("length", "short"), [(3, 0.5), (20, 0), (20, 0.5)])
def test_lone_segments_hold_every_token_once(tmp_path: Path, length: int, short: float) -> None:
    corpus = Numbered(tmp_path, random_lengths(60))
    flags = ["--max-length", length, "--short-probability", short, "--window-tokens=999", "--no-shuffle"]
    rows = [
        segment for row in corpus.mlm("--pairs=none", "--mask=none", *flags) for segment in segments_of(row)
    ]
    assert [id for row in rows for id in row] == list(range(FIRST_WORD, corpus.size))
    assert max(map(len, rows)) == length - 2
    sentence_ends = {ids[-1] for document in corpus.documents for ids in document}
    assert short or all(row[-1] in sentence_ends or len(row) == length - 2 for row in rows)


@pytest.mark.parametrize(
    ("flags", "weights"),
    [
        ([], [1, 1 / 2, 1 / 3]),
        (["--ngram-lengths=longer"], [1 / 3, 1 / 2, 1]),
        (["--ngram-lengths=geometric", "--max-ngram=4"], [0.2, 0.16, 0.128, 0.512]),
    ],
)
@pytest.mark.parametrize("marking", ["pieces", "marked"])
def test_ngram_masks_are_distributed_as_the_twins(
    tmp_path: Path, flags: list, weights: list, marking: str
) -> None:
    # Each of eight documents is two sentences of nine tokens. The second starts with a continuation.
    continuing = [FIRST_WORD + 18 * document + at for document in range(8) for at in (1, 5, 6, 9, 13)]
    corpus = Numbered(tmp_path, [[9, 9]] * 8, **{marking: continuing})
    flags = [*flags, "--mask=ngram", "--mask-probability=0.3", "--pairs=order", "--short-probability=0"]
    flags += ["--continuation-ids"] * (marking == "marked")
    examples = corpus.mlm(*flags, "--max-length=21", "--dupe-factor=1000")
    assert (
        max(id for example in examples for id in example["input_ids"] + example["masked_lm_ids"])
        < corpus.size
    )
    ours = [chosen_in(example) for example in examples if example["next_sentence_labels"] == 0]

    words = [[[1, 2], [3], [4], [5, 6, 7], [8], [9]], [[11], [12], [13], [14, 15], [16], [17], [18], [19]]]
    for word in chain(*words):
        assert all(len({at in chosen for at in word}) == 1 for chosen in ours)
    rng = random.Random(1)
    twins = [twin_spans(words, 6, weights, rng) for _ in range(8000)]
    views = [len, lambda chosen: sum(at - 1 not in chosen for at in chosen), lambda chosen: {9, 11} <= chosen]
    for view in views + [lambda chosen, at=at: at in chosen for at in range(21)]:
        assert_same_distribution(map(view, ours), map(view, twins))


def test_continuation_ids_must_be_asked_for_and_may_pass_16_bits(tmp_path: Path) -> None:
    corpus = Numbered(tmp_path, [[20_000, 20_000]], marked=[40_000])
    assert "--continuation-ids" in refusal(*corpus.command)
    examples = corpus.mlm("--continuation-ids", "--pairs=none", "--mask=none", "--no-shuffle")
    assert [id for example in examples for id in segments_of(example)[0]] == list(range(5, 40_005))


def test_an_epoch_changes_the_masks_alone(tmp_path: Path) -> None:
    corpus = Numbered(tmp_path, random_lengths(40))
    flags = ["--pairs=order", "--max-length=64", "--short-probability=0"]
    plain = [example["input_ids"] for example in corpus.mlm(*flags, "--mask=none")]
    masks = []
    for epoch in (0, 1):
        examples = corpus.mlm(*flags, "--mask=ngram", "--epoch", epoch, "--layout=hf")
        ids, labels = (np.array([example[name] for example in examples]) for name in ("input_ids", "labels"))
        assert np.where(labels == -100, ids, labels).tolist() == plain
        masks.append(labels != -100)
    assert (masks[0] & masks[1]).sum() < 0.25 * masks[0].sum()


def test_layouts_hold_the_same_examples(tmp_path: Path) -> None:
    corpus = Numbered(tmp_path, random_lengths(30))
    layouts = ["tokenloom", "bort", "google", "libai", "hf"]
    made = [corpus.mlm("--max-length=40", "--pad-token=[UNK]", "--layout", layout) for layout in layouts]
    for ours, bort, google, libai, hf in zip(*made, strict=True):
        length, count, label = ours["valid_lengths"], len(chosen_in(ours)), ours["next_sentence_labels"]
        ids, types = ours["input_ids"], ours["segment_ids"]
        attention = [1] * length + [0] * (40 - length)
        originals = dict(zip(ours["masked_lm_positions"][:count], ours["masked_lm_ids"], strict=False))
        masked = {name: row for name, row in ours.items() if name.startswith("masked")}
        unpadded = {name: row[:count] for name, row in masked.items()}
        assert bort == ours | unpadded | {"input_ids": ids[:length], "segment_ids": types[:length]}
        assert google == masked | {
            "input_ids": ids[:length] + [0] * (40 - length),
            "input_mask": attention,
            "segment_ids": types,
            "next_sentence_labels": [label],
        }
        assert libai == {
            "input_ids": ids,
            "attention_mask": attention,
            "tokentype_ids": types,
            "ns_labels": label,
            "lm_labels": [originals.get(at, -1) for at in range(40)],
            "loss_mask": [int(at in originals) for at in range(40)],
        }
        assert hf == {
            "input_ids": ids,
            "token_type_ids": types,
            "attention_mask": attention,
            "labels": [originals.get(at, -100) for at in range(40)],
            "next_sentence_label": label,
        }


@pytest.mark.parametrize("model", [UNCASED, ROBERTA])
@pytest.mark.parametrize("pairs", ["order", "none"])
def test_the_hf_layout_follows_the_tokenizers_template(tmp_path: Path, model: str, pairs: str) -> None:
    flags = ["--layout=hf", "--mask=none", "--pairs", pairs, "--max-length=12", "--short-probability=0"]
    (example,) = make(tmp_path, "mlm", "One two\nthree\n", *flags, model=model, name="in.txt").examples
    texts = ["One two", " three"][:: -1 if example.pop("sentence_order_label", 0) else 1]
    encoding = (
        reference(model).encode(*texts) if pairs == "order" else reference(model).encode("".join(texts))
    )
    encoding.pad(12, pad_id=int(model == ROBERTA))
    assert example == {
        "input_ids": encoding.ids,
        "token_type_ids": encoding.type_ids,
        "attention_mask": encoding.attention_mask,
        "special_tokens_mask": encoding.special_tokens_mask,
    }


def test_a_longer_template_still_fits(tmp_path: Path) -> None:
    made = make(
        tmp_path,
        "mlm",
        as_text(documents(20)),
        "--layout=hf",
        "--max-length=16",
        model=ROBERTA,
        name="in.txt",
    )
    assert max(map(sum, made.column("attention_mask"))) == 16
    assert all(ids.count(2) == 3 for ids in made.column("input_ids"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--mask=none", "--layout=google"], "needs masks"),
        (["--max-ngram=5"], "need --mask ngram"),
        (["--pairs=none", "--max-length=2"], "at least 3"),
        (["--continuation-ids"], "for token stores"),
    ],
)
def test_misuse(corpus: Path, out: Path, bert: list, flags: list[str], cause: str) -> None:
    assert cause in refusal("mlm", corpus, *bert, "--output", out, *flags, status=2)
    assert not out.exists()
