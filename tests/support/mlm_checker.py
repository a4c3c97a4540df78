"""Checks masked sentence pairs against their source and BERT's rules. It shares no code with the product."""

import math
import zlib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from support.shards import Arrays, read_manifest, read_shards
from support.source_text import Source, Span
from support.words import word_starts
from tokenizers import Tokenizer


class RuleError(AssertionError):
    pass


def require(holds: object, rule: str) -> None:
    if not holds:
        raise RuleError(rule)


def require_share(hits: int, trials: int, chance: float, rule: str) -> None:
    """Five standard deviations, so that a change of generator does not make a true rule fail."""
    allowed = 5 * math.sqrt(trials * chance * (1 - chance)) + 1
    require(abs(hits - trials * chance) <= allowed, f"{rule}: {hits} of {trials}, expected {chance:.3f}")


@dataclass(frozen=True)
class Rules:
    max_length: int = 512
    mask: str = "token"
    mask_probability: float = 0.15
    max_predictions: int | None = None
    dupe_factor: int = 1

    def flags(self) -> list[str]:
        """Leaves out what equals the documented default, so that the defaults are tested too."""
        changed = {name: value for name, value in vars(self).items() if value != getattr(Rules, name)}
        return [f"--{name.replace('_', '-')}={value}" for name, value in changed.items()]

    def width(self) -> int:
        return self.max_predictions or math.ceil(self.max_length * self.mask_probability / 10) * 10

    def quota(self, length: int) -> int:
        return min(self.width(), max(1, round(length * self.mask_probability)))


@dataclass
class Row:
    """An example with its labels put back."""

    ids: list[int]
    shown: list[int]
    a: list[int]
    b: list[int]
    label: int
    chosen: list[int]
    places: list[tuple[Span, Span]]


class Checker:
    def __init__(self, source: Source, tokenizer: Tokenizer, rules: Rules) -> None:
        self.source, self.tokenizer, self.rules = source, tokenizer, rules
        self.size = tokenizer.get_vocab_size()
        self.special = {id_ for id_, token in tokenizer.get_added_tokens_decoder().items() if token.special}
        names = "[CLS] [SEP] [MASK] [PAD] [UNK]"
        if tokenizer.token_to_id("[CLS]") is None:
            names = "<s> </s> <mask> <pad> <unk>"
        self.cls, self.sep, self.mask, self.pad, self.unk = map(tokenizer.token_to_id, names.split())

    def check_folder(self, folder: Path) -> list[Row]:
        manifest = read_manifest(folder)
        rows = self.check(read_shards(folder), manifest["statistics"]["truncated_tokens"])
        self._check_statistics(rows, manifest["statistics"])
        listed = {file["name"]: (file["bytes"], file["crc32"]) for file in manifest["files"]}
        found = {file.name: size_and_crc(file) for file in folder.iterdir() if file.name != "manifest.json"}
        require(listed == found, f"the manifest lists the files: {listed} against {found}")
        require(
            sum(file["examples"] for file in manifest["files"]) == len(rows), "the files' examples add up"
        )
        return rows

    def check(self, arrays: Arrays, truncated_tokens: int) -> list[Row]:
        self._check_shapes(arrays)
        rows = [
            self._restore({name: array[index].tolist() for name, array in arrays.items()})
            for index in range(len(arrays["input_ids"]))
        ]
        for row in rows:
            self._check_choice(row)
        self._check_replacements(rows)
        if self.rules.mask == "token":
            self._check_uniform(rows)
        self._check_coverage(rows, truncated_tokens)
        return rows

    def _check_shapes(self, arrays: Arrays) -> None:
        count = len(arrays["input_ids"])
        tokens, predictions = (count, self.rules.max_length), (count, self.rules.width())
        found = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
        expected = {
            "input_ids": ("<i4", tokens),
            "segment_ids": ("<i4", tokens),
            "masked_lm_positions": ("<i4", predictions),
            "masked_lm_ids": ("<i4", predictions),
            "masked_lm_weights": ("<f4", predictions),
            "next_sentence_labels": ("<i4", (count,)),
            "valid_lengths": ("<i4", (count,)),
        }
        require(found == expected, f"the seven fields have their types and shapes: {found}")

    def _restore(self, fields: dict) -> Row:
        length, label = fields["valid_lengths"], fields["next_sentence_labels"]
        require(5 <= length <= self.rules.max_length, "the length is in range")
        require(label in (0, 1), "the label is 0 or 1")
        shown = fields["input_ids"][:length]
        require(set(fields["input_ids"][length:]) <= {self.pad}, "padding is the pad token")
        require(min(shown) >= 0 and max(shown) < self.size, "ids are in the vocabulary")

        count = fields["masked_lm_weights"].count(1.0)
        for name in ("masked_lm_weights", "masked_lm_positions", "masked_lm_ids"):
            require(not any(fields[name][count:]), "predictions are padded with zeros")
        chosen = fields["masked_lm_positions"][:count]
        require(all(left < right for left, right in pairwise([-1, *chosen, length])), "positions ascend")
        ids = shown.copy()
        for position, original in zip(chosen, fields["masked_lm_ids"], strict=False):
            require(original not in self.special, "no special token is chosen")
            require(shown[position] not in self.special - {self.mask}, "no special token is inserted")
            ids[position] = original

        require(ids[0] == self.cls and ids[-1] == self.sep and ids.count(self.sep) == 2, "CLS A SEP B SEP")
        seam = ids.index(self.sep)
        a, b = ids[1:seam], ids[seam + 1 : -1]
        require(a and b, "no segment is empty")
        segments = [0] * (seam + 1) + [1] * (len(b) + 1) + [0] * (self.rules.max_length - length)
        require(fields["segment_ids"] == segments, "segment ids change after the first SEP")
        places = self.source.place(a, b, label, full=length == self.rules.max_length)
        require(places, f"the segments are spans of the source that fit label {label}: {a} {b}")
        return Row(ids, shown, a, b, label, chosen, places)

    def _candidates(self, row: Row) -> list[int]:
        return [position for position, id_ in enumerate(row.ids) if id_ not in self.special]

    def _check_choice(self, row: Row) -> None:
        quota = self.rules.quota(len(row.ids))
        if self.rules.mask == "token":
            require(len(row.chosen) == min(quota, len(self._candidates(row))), "the quota is met")
            return
        room = quota - len(row.chosen)
        require(room >= 0, "the quota is not passed")
        starts = [True, *word_starts(self.tokenizer, row.a), True, *word_starts(self.tokenizer, row.b), True]
        chosen = set(row.chosen)
        for start, end in pairwise(position for position, certain in enumerate(starts) if certain):
            word = range(start, end)
            if len(word) > quota or not self.special.isdisjoint(row.ids[start:end]):
                continue
            require(len(word) > room or not chosen.isdisjoint(word), "a word that fits the quota is taken")
            if any(starts[at] is False and (at in chosen) != (at - 1 in chosen) for at in word):
                raise RuleError(
                    f"words are whole: {[self.tokenizer.id_to_token(row.ids[at]) for at in word]}"
                )

    def _outcomes(self, rows: list[Row]) -> tuple[int, list[int], int]:
        """How many chosen tokens were masked, what others became, and how many were kept."""
        pairs = [(row.shown[at], row.ids[at]) for row in rows for at in row.chosen]
        masked = sum(shown == self.mask for shown, _ in pairs)
        replacements = [shown for shown, original in pairs if shown not in (self.mask, original)]
        return masked, replacements, len(pairs) - masked - len(replacements)

    def _check_replacements(self, rows: list[Row]) -> None:
        masked, replacements, kept = self._outcomes(rows)
        total = masked + len(replacements) + kept
        for hits, chance in ((masked, 0.8), (len(replacements), 0.1), (kept, 0.1)):
            require_share(hits, total, chance, "80/10/10")
        for quarter in range(4):
            hits = sum(4 * id_ // self.size == quarter for id_ in replacements)
            require_share(hits, len(replacements), 0.25, "replacements are uniform")

    def _check_uniform(self, rows: list[Row]) -> None:
        """Tenths of a row, its two ends, and neighbours of chosen tokens get their share of the choices."""
        seen, expected = np.zeros(13), np.zeros(13)
        for row in rows:
            picked = np.isin(self._candidates(row), row.chosen)
            count, size = picked.sum(), len(picked)
            if size == 0:
                continue
            tenths = np.arange(size) * 10 // size
            seen += [
                *np.bincount(tenths, picked, 10),
                picked[0],
                picked[-1],
                (picked[1:] & picked[:-1]).sum(),
            ]
            expected += np.array([*np.bincount(tenths, minlength=10), 1, 1, count - 1]) * count / size
        close = abs(seen - expected) <= 5 * np.sqrt(expected) + 1
        require(close.all(), f"positions are uniform: {seen} against {expected.round()}")

    def _check_coverage(self, rows: list[Row], truncated_tokens: int) -> None:
        """Each pass uses each token once, in A or in a B that follows it, unless truncation took it."""
        passes = self.rules.dupe_factor
        possible, certain = np.zeros((2, len(self.source.text)), int)
        cut_edges = set()
        for row in rows:
            for first, second in row.places:
                for span in [first] if row.label else [first, second]:
                    possible[span.start : span.end] += 1
                    certain[span.start : span.end] += len(row.places) == 1 and span is first
                    # In repeated text, a place that the row did not come from can hide a cut's true edge.
                    if len(row.ids) == self.rules.max_length or len(row.places) > 1:
                        cut_edges |= {span.start, span.end}
        require(certain.max() <= passes, "no text is used twice in a pass")
        lost = 0
        for document in self.source.spans:
            uses = possible[document.start : document.end]
            lost += np.maximum(passes - uses, 0).sum()
            gaps = np.flatnonzero(np.diff(uses == 0, prepend=False, append=False)) + document.start
            for gap in gaps.reshape(-1, 2).tolist():
                require(
                    cut_edges.intersection(gap), f"only truncation loses text: document {document.document}"
                )
        require(lost <= truncated_tokens, f"only truncation loses text: {lost} against {truncated_tokens}")
        used = sum(len(row.a) + (0 if row.label else len(row.b)) for row in rows)
        require(used <= passes * (len(self.source.text) - len(self.source.spans)), "no text is used twice")

    def _check_statistics(self, rows: list[Row], statistics: dict[str, int]) -> None:
        sentences = [sentence for document in self.source.documents for sentence in document]
        masked, replacements, kept = self._outcomes(rows)
        expected = {
            "documents": len(self.source.documents) + statistics["empty_documents"],
            "sequences": len(sentences),
            "tokens": sum(map(len, sentences)),
            "unknown_tokens": sum(sentence.count(self.unk) for sentence in sentences),
            "examples": len(rows),
            "label_0": sum(row.label == 0 for row in rows),
            "label_1": sum(row.label == 1 for row in rows),
            "example_tokens": sum(len(row.ids) for row in rows),
            "chosen_tokens": masked + len(replacements) + kept,
            "masked_tokens": masked,
        }
        stated = {name: statistics[name] for name in expected}
        require(stated == expected, f"the statistics are true: {stated} against {expected}")
        # A random replacement may happen to be the token that it replaces.
        unchanged = statistics["replaced_tokens"] - len(replacements)
        require(0 <= unchanged <= 5, "the count of replaced tokens is true")
        require(statistics["kept_tokens"] == kept - unchanged, "the count of kept tokens is true")
        full = sum(len(row.ids) == self.rules.max_length for row in rows)
        require(statistics["truncated_examples"] <= full, "truncated examples are full")


def size_and_crc(file: Path) -> tuple[int, str]:
    crc = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 24):
            crc = zlib.crc32(block, crc)
    return file.stat().st_size, f"{crc:08x}"
