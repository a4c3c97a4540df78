"""Where words start for whole-word masking, worked out from the tokens' spelling.

A word starts wherever the tokenizer marks one, and also at each punctuation mark, line break and character
of a script written without spaces. What that leaves open, such as symbols and tabs, is None here.
"""

import functools
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from tokenizers import Tokenizer, models

_UNSPACED = ("CJK ", "HIRAGANA LETTER", "KATAKANA LETTER", "THAI CHARACTER")
_SPACED = ("LATIN", "DIGIT", "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI", "HANGUL", "COMBINING")

_SHOWN = [*range(33, 127), *range(161, 173), *range(174, 256)]
_HIDDEN = [byte for byte in range(256) if byte not in _SHOWN]
_TO_LATIN_1 = {256 + index: byte for index, byte in enumerate(_HIDDEN)}


@functools.cache
def _starts_a_word(character: str) -> bool | None:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character in " \n" or category[0] == "P" or (category[0] == "L" and name.startswith(_UNSPACED)):
        return True
    return False if category[0] in "LMN" and name.startswith(_SPACED) else None


def word_starts(tokenizer: Tokenizer, ids: Sequence[int]) -> list[bool | None]:
    """For each token of one segment, whether a word starts at it."""
    tokens = [tokenizer.id_to_token(id_) for id_ in ids]
    if isinstance(tokenizer.model, models.WordPiece):
        starts = [_starts_a_word(token[2]) if token[:2] == "##" and token[2:] else True for token in tokens]
    else:
        text = "".join(tokens).translate(_TO_LATIN_1).encode("latin-1")
        starts = [
            False
            if text[at] & 0xC0 == 0x80
            else _starts_a_word(text[at : at + 4].decode(errors="replace")[0])
            for at in accumulate(map(len, tokens[:-1]), initial=0)
        ]
    return [True, *starts[1:]]
