"""Texts at the edges of GPT-2's split pattern and BERT's normaliser."""

_WRITTEN = [
    "",
    " ",
    "\n",
    "a",
    "The loom's shuttle won't stop; they'd've said I'M DONE, and we'll 'see' 'ere long.",
    "'s 't 're 've 'm 'll 'd 'S ''s ’s x''ll !'s 1's \n's \t'd",
    "two  spaces,   three\tand a tab \t mixed \n\n  indent\r\nCRLF\rCR trailing   ",
    "no\xa0break\u2003em\u2028line\u2029paragraph\x85next\u3000wide \xa0 \u1680 \u180e end\xa0",
    "vertical\x0btab form\x0cfeed \x1c\x1d\x1e\x1f separators",
    "nul\x00inside \x00 alone re\ufffdplaced soft\xadhyphen zero\u200bwidth \ufeffmark",
    "3.14159 1,000,000 0x1F 2nd v1.2.3 ٣٤٥ ½ x² Ⅻ 12345678901234567890",
    "café cafe\u0301 \u0301alone a\u0323\u0307 a\u0307\u0323 Å Å ﬁn ǆ",
    "ΟΔΟΣ ΟΔΟΣ. Σ İstanbul ISPARTA ıi STRAẞE",
    "織機は糸を織る。ガギグ ｶﾞ 한글 \u1112\u1161\u11ab 中a文1字 \U00020000\U0002b820\uf900",
    "สวัสดีครับ नमस्ते दुनिया مَرْحَبًا שָׁלוֹם",
    "👩‍👩‍👧 👍🏿 🇧🇷 ❤️ a😀b",
    "[CLS] [SEP][MASK] [UNK] [PAD] [unused1] [mask] <s></s> <mask> <pad> a<|endoftext|>b",
    "##ing ## # #a a##b Ġworld Ċ",
    'if (a[i] != b->c) { return x<<2 | ~y; } // path\\to\\"file" $5 ^_^ `q`',
    "https://example.org/a_b?c=d&e=%20#f name@example.org",
    "wait... what?!?! -- --- —— «non» ¿qué? a . b , c ' d n't 'm do not",
]
# WordPiece gives up on a word of over 100 characters, counted after normalising.
_LONG_WORDS = [
    unit * count for unit in ("a", "é", "e\u0301", "ж", "한", "a\xad") for count in (33, 34, 100, 101)
]
_RUNS = [f"x{unit * count}y" for unit in " \n!7" for count in (15, 16, 17, 63, 64, 65, 300)]
# Slides each hard spot across the edges of vectors and of cache keys.
_SLIDES = [
    f"{filler * width}{spot}z"
    for filler in ("a", "a ")
    for spot in ("'ll ", "  é", " \n\n", "語 ", "\u3000 😀")
    for width in range(70)
]
# Keys that are padded with zeros or cut to a fixed size would confuse these.
_NEAR_TWINS = [
    " ".join("q" * width + end for end in ("", "\0", "\0\0", "a", "b", "", "a")) for width in range(1, 40)
]

TRICKY = _WRITTEN + _LONG_WORDS + _RUNS + _SLIDES + _NEAR_TWINS
