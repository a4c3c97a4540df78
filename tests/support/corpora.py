"""Seeded text for tests, and the files that hold it."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Document = list[str]

_COMMON = """the of and to in a is was for on that with as by it at from his her an were are which this be or
has had not first one their its new after who they two been other when there all during into school time may
years more most only over city some world would where later up such used many can state about out known river
bridge winter market garden engine letter harbour village mountain thread needle weaver pattern colour"""
_WORDS = _COMMON.split()
_SYLLABLES = [onset + vowel for onset in [*"bdfgklmnprstvz", "th", "qu"] for vowel in "aeiou"]
_HAN = "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年得就那要下以生会自着去之过家学对可里后小"
_ALPHABETS = [
    "abcdefghijklmnopqrstuvwxyzETAOIN",
    "aeiounrstéèêàçñüößøåÉİıǅẞ\u0301\u0308\u0327",
    "абвгдежзиклмнопрстуяЁЙЖ",
    "αβγδεζηθλμοπρσςΣΆΐ",
    "ابتثجحدرسعلمنهوي\u064e\u0651",
    "אבגדהוזחטילמנ\u05b8",
    "कखगचजतदनपमरसािीुे्ं",
    "กขคงจดตนบมยรวสอะาิี่้",
    "あいうかがきのはをんアカガタパンーｶﾞ",
    "한국어가나다라을는이\u1100\u1161\u11a8",
    _HAN + "\U00020000\uf900\U0002f800",
    "0123456789٣५²½Ⅷ",
    "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~“”…—¿。、",
    "😀👍🏽\u200d\ufe0f🇳🇴©€∑",
    "ab\x00\x01\x7f\xad\u200b\ufeff\ufffd\ue000",
]
_GAPS = [" "] * 14 + ["", "", "  ", "\n", "\n\n", "\r\n", "\t", " \n ", "\xa0", "\u3000", "'s ", ", ", "\x0b"]


def _english_word(rng: random.Random) -> str:
    if rng.random() < 0.8:
        return rng.choice(_WORDS)
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(1, 4)))


def english_sentence(rng: random.Random) -> str:
    words = [_english_word(rng) + rng.choice([""] * 11 + [","]) for _ in range(rng.randint(2, 14))]
    return " ".join([*words, _english_word(rng)]).capitalize() + rng.choice("...?!")


def chinese_sentence(rng: random.Random) -> str:
    return "，".join("".join(rng.choices(_HAN, k=rng.randint(3, 9))) for _ in range(rng.randint(1, 3))) + "。"


def plain_sentence(tokens: int) -> Callable[[random.Random], str]:
    """Sentences of words that are one token each in BERT's vocabularies."""
    return lambda rng: " ".join(rng.choices(_WORDS, k=tokens))


def documents(
    count: int,
    sentence: Callable[[random.Random], str] = english_sentence,
    sentences: tuple[int, int] = (1, 24),
    seed: int = 1,
) -> list[Document]:
    rng = random.Random(seed)
    return [[sentence(rng) for _ in range(rng.randint(*sentences))] for _ in range(count)]


def mixed_scripts(count: int, seed: int = 1) -> list[str]:
    """Words of many scripts and lengths, with every kind of gap between them."""
    rng = random.Random(seed)

    def word() -> str:
        length = rng.randint(1, rng.choice([3, 8, 8, 8, 20, 40]))
        return "".join(rng.choices(rng.choice(_ALPHABETS), k=length))

    # Words come back, so that a cache of words has hits as well as misses.
    pool = [word() for _ in range(4 * count)]
    return [
        "".join(rng.choice(pool) + rng.choice(_GAPS) for _ in range(rng.randint(1, 40))) for _ in range(count)
    ]


def as_text(corpus: Iterable[Document]) -> bytes:
    return "\n".join("".join(f"{line}\n" for line in document) for document in corpus).encode()


def as_jsonl(texts: Iterable[str | Sequence[str]], escaped: bool = False) -> bytes:
    return "".join(f"{json.dumps({'text': text}, ensure_ascii=escaped)}\n" for text in texts).encode()


def write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
