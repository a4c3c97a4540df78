"""BERT's pairing of sentences, written slowly and literally, on their lengths alone."""

import random
from collections.abc import Iterator
from typing import NamedTuple


class Pair(NamedTuple):
    label: int
    a: int
    b: int
    cut: int


def _gather(sentences: list[int], target: int) -> list[int]:
    taken = sentences[:1]
    while sum(taken) < target and len(taken) < len(sentences):
        taken.append(sentences[len(taken)])
    return taken


def twin_pairs(documents: list[list[int]], max_length: int, short: float, seed: int) -> Iterator[Pair]:
    rng = random.Random(seed)
    cap = max_length - 3
    for number, unused in enumerate(documents):
        target = rng.randint(2, cap) if rng.random() < short else cap
        while unused:
            gathered = _gather(unused, target)
            in_a = rng.randint(1, len(gathered) - 1) if len(gathered) > 1 else 1
            a = sum(gathered[:in_a])
            label = int(len(gathered) == 1 or rng.random() < 0.5)
            if label:
                other = rng.randint(0, len(documents) - 2)
                partner = documents[other + (other >= number)]
                b = sum(_gather(partner[rng.randrange(len(partner)) :], target - a))
                unused = unused[in_a:]
            else:
                b = sum(gathered[in_a:])
                unused = unused[len(gathered) :]
            cut = max(0, a + b - cap)
            for _ in range(cut):
                a, b = (a - 1, b) if a > b else (a, b - 1)
            yield Pair(label, a, b, cut)
