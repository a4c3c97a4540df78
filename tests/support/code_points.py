"""Texts that put code points where their class and their normal form show in the ids."""

import unicodedata
from collections.abc import Sequence

EVERY = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
ASSIGNED = [character for character in EVERY if unicodedata.category(character) not in ("Cn", "Co")]

# Between letters, WordPiece shows whether a character is deleted, a space, punctuation or a letter.
BETWEEN_LETTERS = " a@b"
# GPT-2's pattern takes the apostrophe into a run of symbols, but starts a contraction after anything else.
BEFORE_A_CONTRACTION = "@'s"
EVERYWHERE = " @ A@b 1@1 @'s"


def in_context(characters: Sequence[str], context: str) -> list[str]:
    """Each character in place of the context's @, 256 to a text."""
    return [
        "".join(context.replace("@", character) for character in characters[start : start + 256])
        for start in range(0, len(characters), 256)
    ]
