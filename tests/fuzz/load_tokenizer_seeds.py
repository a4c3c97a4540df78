"""Writes a small valid input of each form for load_tokenizer.cpp into the folder given."""

import base64
import io
import json
import sys
import tempfile
from pathlib import Path

import sentencepiece
from support.cli import succeed
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

FORMS = [
    ["tokenizer.json"],
    ["spiece.model"],
    ["own.tiktoken"],
    ["dict.txt", "spiece.model"],
    ["dict.txt", "vocab.bpe"],
    ["vocab.json", "merges.txt"],
    ["vocab.txt", "tokenizer_config.json"],
    ["bert.vocab"],
]


def sentencepiece_model(**options: object) -> bytes:
    model = io.BytesIO()
    with tempfile.NamedTemporaryFile(suffix=".tsv") as rules:
        Path(rules.name).write_text("FF21\t41\n1\t\n2581\t20\nE9 301\t65 20 65\n")
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(["ab abab ba", "Abé ba's"] * 9),
            model_writer=model,
            normalization_rule_tsv=rules.name,
            hard_vocab_limit=False,
            minloglevel=2,
            **options,
        )
    return model.getvalue()


def as_json(model: models.Model, pre_tokenizer: pre_tokenizers.PreTokenizer) -> bytes:
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Replace(Regex(" {2,}"), " ")]
    )
    tokenizer.pre_tokenizer = pre_tokenizer
    tokenizer.decoder = decoders.Sequence(
        [decoders.ByteFallback(), decoders.Metaspace(), decoders.Strip(" ", 1)]
    )
    tokenizer.post_processor = processors.RobertaProcessing(("a", 1), ("b", 2))
    tokenizer.add_tokens(["ba"])
    return tokenizer.to_str().encode()


unigram = sentencepiece_model(vocab_size=20, user_defined_symbols=["'s"])
pieces = ["<unk>", "a", "b", "▁", "ab", "▁ab"]
numbered = {piece: number for number, piece in enumerate(pieces)}
alphabet = {
    token: number for number, token in enumerate([*sorted(pre_tokenizers.ByteLevel.alphabet()), "ab"])
}
ranks = [*(bytes([byte]) for byte in range(256)), b"ab", b"abab", b"xyz"]
split = pre_tokenizers.Split(Regex(r"\p{N}{1,3}|\s+(?!\S)"), "isolated")
seeds = [
    (0, as_json(models.Unigram([(piece, -1.5) for piece in pieces], 0, True), pre_tokenizers.Metaspace())),
    (
        0,
        as_json(models.BPE(numbered, [("a", "b")], unk_token="<unk>"), pre_tokenizers.Metaspace(split=False)),
    ),
    (
        0,
        as_json(
            models.BPE(alphabet, [("a", "b")]), pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel()])
        ),
    ),
    (1, unigram),
    (1, sentencepiece_model(vocab_size=280, model_type="bpe", byte_fallback=True)),
    (2, b"".join(base64.b64encode(token) + b" %d\n" % rank for rank, token in enumerate(ranks))),
    (3, "▁ab 3\n語 2\na 1\na 1 #fairseq:overwrite\n\f\f".encode() + unigram),
    (4, b"256 3\n64 2\nmadeupword0000 0\n\f\f#version: 0.2\na b\n"),
    (5, json.dumps(alphabet).encode() + b"\f\fa b\n"),
    (6, b'[UNK]\na\n##b\n\f\f{"do_lower_case": true}'),
    (
        7,
        b'{"token_to_idx": {"[UNK]": 0, "a": 1, "##b": 2}, "unknown_token": "[UNK]"}',
    ),
]


def compiled(form: int, content: bytes) -> bytes:
    """Without its checksum."""
    with tempfile.TemporaryDirectory() as folder:
        for name, part in zip(FORMS[form], content.split(b"\f\f"), strict=False):
            Path(folder, name).write_bytes(part)
        flags = ["--split-pattern=cl100k"] * (form == 2)
        succeed("compile", Path(folder, FORMS[form][0]), *flags, "--output", Path(folder, "a.loom"))
        return Path(folder, "a.loom").read_bytes()[:-8]


seeds += [(len(FORMS), compiled(*seed)) for seed in seeds]
Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
for index, (form, content) in enumerate(seeds):
    Path(sys.argv[1], f"seed-{index}").write_bytes(bytes([form]) + content)
