"""A tokenized corpus, and the places in it where BERT's pairing rules allow a pair to come from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from support.corpora import Document
from support.reference import reference_ids
from tokenizers import Tokenizer

_BETWEEN_DOCUMENTS = chr(0x10FFFF)


def _spell(ids: Sequence[int]) -> str:
    """One character for each id, so that str.find searches for spans."""
    return "".join(map(chr, ids))


@dataclass(frozen=True)
class Span:
    document: int
    start: int
    end: int


class Source:
    def __init__(self, documents: list[list[list[int]]]) -> None:
        kept = ([sentence for sentence in document if sentence] for document in documents)
        self.documents = [document for document in kept if document]
        self.spans: list[Span] = []
        self.sentence_edges: list[int] = []
        position = 0
        for number, document in enumerate(self.documents):
            start = position
            for sentence in document:
                self.sentence_edges.append(position)
                position += len(sentence)
            self.sentence_edges.append(position)
            self.spans.append(Span(number, start, position))
            position += 1
        self._edges = set(self.sentence_edges)
        self._starts = [span.start for span in self.spans]
        self._longest = [max(map(len, document)) for document in self.documents]
        self.text = "".join("".join(map(_spell, each)) + _BETWEEN_DOCUMENTS for each in self.documents)

    @classmethod
    def of_lines(cls, corpus: list[Document], tokenizer: Tokenizer) -> Source:
        """A line after a document's first gets one space in place of the line break."""
        spaced = [" " * (index > 0) + line for document in corpus for index, line in enumerate(document)]
        ids = iter(reference_ids(tokenizer, spaced))
        return cls([[next(ids) for _ in document] for document in corpus])

    def find(
        self, ids: Sequence[int], whole_sentences: bool, start: int = 0, end: int = -1
    ) -> Iterator[Span]:
        needle = _spell(ids)
        while (start := self.text.find(needle, start, end)) >= 0:
            if not whole_sentences or {start, start + len(ids)} <= self._edges:
                yield Span(bisect_right(self._starts, start) - 1, start, start + len(ids))
            start += 1

    def place(self, a: list[int], b: list[int], label: int, full: bool) -> list[tuple[Span, Span]]:
        """Each place that the pair can come from. Of the places of a random partner, one is enough."""
        # Only a full example was truncated, and only its longer segment, or B on a tie.
        a_whole = not full or len(a) < len(b)
        b_whole = not full or len(b) < len(a) - 1
        partners = {span.document: span for span in self.find(b, b_whole)} if label else {}
        places = []
        for first in self.find(a, a_whole):
            if label:
                seconds = [span for document, span in partners.items() if document != first.document][:1]
            else:
                seconds = list(dict.fromkeys(self._following(first, b, a_whole, b_whole)))
            places += [(first, second) for second in seconds]
        return places

    def _following(self, first: Span, b: list[int], a_whole: bool, b_whole: bool) -> Iterator[Span]:
        # Gathering stops at the sentence that reaches the target, so less than that sentence is cut.
        reach = first.end + self._longest[first.document] - 1 + len(b)
        for second in self.find(b, b_whole, first.end, min(reach, self.spans[first.document].end)):
            edges = self.sentence_edges
            for seam in edges[bisect_left(edges, first.end) : bisect_right(edges, second.start)]:
                if (seam == first.end or not a_whole) and (seam == second.start or not b_whole):
                    yield second
