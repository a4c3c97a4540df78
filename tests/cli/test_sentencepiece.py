"""Small .model files with chosen scores, for rules of sentencepiece that trained models seldom show."""

import json
import random
import struct
from pathlib import Path

from support.cli import succeed
from support.corpora import write
from support.other_references import SentencePiece
from support.same_ids import assert_same_ids

NORMAL, UNKNOWN, USER_DEFINED = 1, 2, 4
UNIGRAM, BPE = 1, 2


def varint(number):
    return bytes([number & 0x7F | 0x80]) + varint(number >> 7) if number > 0x7F else bytes([number])


def field(number, value):
    if isinstance(value, float):
        return varint(number << 3 | 5) + struct.pack("<f", value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def save_model(folder: Path, kind, scores, user_defined=(), unknown_surface="?") -> Path:
    pieces = [("<unk>", 0.0, UNKNOWN), *((text, score, NORMAL) for text, score in scores.items())]
    pieces += [(text, 0.0, USER_DEFINED) for text in user_defined]
    listed = [field(1, text.encode()) + field(2, score) + field(3, role) for text, score, role in pieces]
    trainer = field(3, kind) + field(44, unknown_surface.encode())
    parts = [*(field(1, piece) for piece in listed), field(2, trainer), field(3, field(1, b"identity"))]
    return write(folder / "spiece.model", b"".join(parts))


def test_near_ties_where_the_total_restarts_every_few_words(tmp_path):
    rng = random.Random(1)
    scores = {letter: -rng.uniform(300, 900) for letter in "▁abcd"}
    for pair in (first + second for first in "▁abcd" for second in "abcd"):
        scores[pair] = scores[pair[0]] + scores[pair[1]] + rng.choice([0, 0.002, -0.002, 0.02, -0.02, 5])
    file = save_model(tmp_path, UNIGRAM, scores)
    texts = ["".join(rng.choices("abcd" * 3 + "  x", k=rng.randint(1, 1500))) for _ in range(300)]
    texts.append("".join(rng.choices("abcd", k=20_000)))
    assert_same_ids(texts, SentencePiece(file), file, cache=False)


def test_a_user_defined_piece_scores_by_its_size(tmp_path):
    scores = {"▁": -1.0, "a": -1.0, "b": -1.0, "c": -1.0}
    file = save_model(tmp_path, UNIGRAM, scores, user_defined=["ab", "bcc", "cc", "abca", "ca"])
    rng = random.Random(1)
    texts = ["".join(rng.choices("abc", k=rng.randint(1, 12))) for _ in range(500)]
    assert_same_ids(texts, SentencePiece(file), file, cache=False)


def test_bpe_merges_a_score_of_zero_before_minus_zero(tmp_path):
    file = save_model(tmp_path, BPE, {"▁t": -0.0, "tx": 0.0, "▁": -1.0, "t": -2.0, "x": -3.0})
    assert SentencePiece(file).processor.encode("tx", out_type=str) == ["▁", "tx"]
    assert_same_ids(["tx", "t tx txtx"], SentencePiece(file), file, cache=False)


def test_the_unknown_surface_is_decoded_as_it_stands(tmp_path):
    file = save_model(tmp_path, UNIGRAM, {"▁": -1.0, "a": -1.0}, unknown_surface="▁?▁")
    ids = [2, 0, 1, 2]
    decoded = succeed("decode", "-", "--tokenizer", file, stdin=json.dumps(ids).encode()).stdout.decode()
    assert decoded == SentencePiece(file).decode(ids) + "\n"
