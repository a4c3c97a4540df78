"""Tokenizers of every family: real ones, real ones with other stages, and small ones trained on the spot."""

import base64
import functools
import io
import json
import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sentencepiece
import tiktoken
from support.corpora import documents, mixed_scripts, write
from support.hub_files import hub_folder
from support.other_references import (
    FairseqOverSentencePiece,
    SentencePiece,
    Tiktoken,
    fairseq_dictionary,
    gluonnlp_reference,
)
from support.reference import GPT2, MODERNBERT, ROBERTA, SMOLLM, T5, UNCASED, XLMR, Reference, reference_from
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

_SCRATCH = tempfile.TemporaryDirectory()
_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_PREFIX, _SPACES = r"[^\r\n\p{L}\p{N}]?", r"\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
LLAMA3 = rf"{_CONTRACTION}|{_PREFIX}\p{{L}}+|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{_SPACES}"
QWEN = LLAMA3.replace("{1,3}", "")
O200K = (
    f"{_PREFIX}{_UPPER}*{_LOWER}+{_CONTRACTION}?|{_PREFIX}{_UPPER}+{_LOWER}*{_CONTRACTION}?|"
    rf"\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{_SPACES}"
)
_ATOMS = [
    *"aabSsTtdlLrev'''  \n\n\r\t/.,(=1123▁é語ſ²Жʰ،ǅＡ¨ﬁ한😀©",
    *"\x01\x04\x0b\x85\xa0\u0301\u0338\u0600\u0915\u094d\u1100\u1161\u180e\u200b\u200d\u2014\u3000",
    *["   ", "000", "....", "the", " the", "<unk>", "</s>", "<sep>", "<|endoftext|>", "|||IP_ADDRESS|||"],
    *["'lL", "'rE", "'sT", "theThe"],
]


def awkward_texts(count: int, seed: int = 1) -> list[str]:
    """Short runs of what patterns and normalizers treat specially, and texts so long that sums round."""
    rng = random.Random(seed)
    texts = ["".join(rng.choices(_ATOMS, k=rng.randint(0, 30))) for _ in range(count)]
    runs = [character * rng.randint(1, 12) for character in rng.choices("0.-*aél=", k=count * 10)]
    return [*texts, " ".join(runs), " ".join(texts)]


@dataclass
class Case:
    source: Path
    reference: Tokenizer | Reference
    options: dict[str, Any] = field(default_factory=dict)  # As the JavaScript package spells them.

    @property
    def arguments(self) -> list[object]:
        flags = [f"--split-pattern={self.options['splitPattern']}"] if "splitPattern" in self.options else []
        if "lowercase" in self.options:
            flags.append("--lowercase" if self.options["lowercase"] else "--no-lowercase")
        return [self.source, *flags]


def _save(name: str, content: bytes) -> Path:
    return write(Path(tempfile.mkdtemp(dir=_SCRATCH.name), name), content)


def _training_texts() -> list[str]:
    return [*map(" ".join, documents(60)), *mixed_scripts(150, seed=7), *awkward_texts(800, seed=7)[:-1]]


def _sequence(key: str, *stages: dict[str, Any] | str) -> dict[str, Any]:
    return {"type": "Sequence", key: [{"type": each} if isinstance(each, str) else each for each in stages]}


def _edited(original: str, model: dict[str, Any] | None = None, **stages: object) -> Case:
    whole = json.loads(original) | stages
    whole["model"] |= model or {}
    file = _save("tokenizer.json", json.dumps(whole).encode())
    return Case(file, reference_from(file.parent))


def _hub_json(model: str) -> str:
    return (hub_folder(model) / "tokenizer.json").read_text()


@functools.cache
def _trained_bpe(byte_level: bool) -> str:
    """Trained on whole lines, so that a wrong split shows in the ids. Otherwise only marks split them."""
    tokenizer = Tokenizer(models.BPE())
    if byte_level:
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
        options = {"initial_alphabet": pre_tokenizers.ByteLevel.alphabet()}
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        options = {"limit_alphabet": 120, "special_tokens": ["<unk>", *(f"<0x{n:02X}>" for n in range(256))]}
    tokenizer.train_from_iterator(
        _training_texts(), trainers.BpeTrainer(vocab_size=3000, show_progress=False, **options)
    )
    return json.dumps(json.loads(tokenizer.to_str()) | {"added_tokens": []})


_BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": False}


def _split(pattern: str, behavior: str = "Isolated", invert: bool = False) -> dict[str, Any]:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": behavior, "invert": invert}


def _byte_level(*steps: dict[str, Any] | str, whole_words: bool = False, **stages: object) -> Case:
    splitting = _sequence("pretokenizers", *steps, _BYTES)
    model = {"ignore_merges": whole_words}
    return _edited(_trained_bpe(True), model, pre_tokenizer=splitting, decoder=_BYTES, **stages)


def _replace(pattern: str, content: str, kind: str = "String") -> dict[str, Any]:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def _metaspace(scheme: str, split: bool) -> dict[str, Any]:
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split}


def _llama2(fallback: bool = True, **stages: object) -> Case:
    strip = {"type": "Strip", "content": " ", "start": 1, "stop": 0}
    decoder = _sequence("decoders", _replace("▁", " "), "ByteFallback", "Fuse", strip)
    model = {"unk_token": "<unk>", "fuse_unk": True, "byte_fallback": fallback}
    return _edited(_trained_bpe(False), model, decoder=decoder, **stages)


def _t5_with(*normalizers: dict[str, Any] | str, pre_tokenizer: object) -> Case:
    mapping = json.loads(_hub_json(T5))["normalizer"]
    normalizer = _sequence("normalizers", *normalizers, mapping, _replace(" {2,}", " ", "Regex"))
    return _edited(_hub_json(T5), normalizer=normalizer, pre_tokenizer=pre_tokenizer)


def _trained_sentencepiece(**options: object) -> Case:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(_training_texts()),
        model_writer=model,
        **{"vocab_size": 900, "character_coverage": 0.98, "num_threads": 1, "minloglevel": 2} | options,
    )
    return sentencepiece_case(_save("spiece.model", model.getvalue()))


def sentencepiece_case(file: Path) -> Case:
    return Case(file, SentencePiece(file))


def _fairseq() -> Case:
    """A dictionary in another order than the model, without some pieces and with some unknown characters."""
    model = hub_folder(T5) / "spiece.model"
    pieces = SentencePiece(model).processor.encode(_training_texts(), out_type=str)
    symbols = sorted({piece for text in pieces for piece in text} - {"<s>", "</s>", "<pad>", "<unk>"})
    file = _save("dict.txt", "".join(f"{symbol} 1\n" for symbol in symbols).encode())
    return Case(
        file, FairseqOverSentencePiece(file, write(file.with_name("spiece.model"), model.read_bytes()))
    )


def _fairseq_roberta() -> Case:
    gpt2, roberta = (json.loads((hub_folder(name) / "vocab.json").read_text()) for name in (GPT2, ROBERTA))
    lines = [f"{gpt2.get(token, token)} 1\n" for token in sorted(roberta, key=roberta.get)[4:-1]]
    file = _save("dict.txt", "".join(lines).encode())
    write(file.with_name("vocab.bpe"), (hub_folder(GPT2) / "merges.txt").read_bytes())
    stages = json.loads(_hub_json(ROBERTA))["post_processor"] | {"trim_offsets": False}
    return Case(file, _edited(_hub_json(ROBERTA), post_processor=stages).reference)


def _tiktoken(pattern: str, option: str) -> Case:
    visible = [byte for byte in range(256) if chr(byte) in pre_tokenizers.ByteLevel.alphabet()]
    hidden = [byte for byte in range(256) if byte not in visible]
    byte_of = {chr(byte): byte for byte in visible} | {chr(256 + n): byte for n, byte in enumerate(hidden)}
    vocabulary = json.loads(_trained_bpe(True))["model"]["vocab"]
    ranks = {bytes(map(byte_of.get, token)): rank for token, rank in vocabulary.items()}
    ranks[b" unreachable"] = len(ranks)
    lines = [base64.b64encode(token) + b" %d\n" % rank for token, rank in ranks.items()]
    file = _save("own.tiktoken", b"".join(lines))
    encoding = tiktoken.Encoding("own", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return Case(file, Tiktoken(file, encoding), {"splitPattern": option})


def _gluonnlp() -> Case:
    tokens = (hub_folder(UNCASED) / "vocab.txt").read_text().splitlines()[::-1]
    whole = {"token_to_idx": {token: n for n, token in enumerate(tokens)}, "unknown_token": "[UNK]"}
    file = _save("bert.vocab", json.dumps(whole).encode())
    return Case(file, gluonnlp_reference(file, lowercase=True))


def _hub(model: str) -> Case:
    return Case(hub_folder(model), reference_from(hub_folder(model)))


_MARKS = _sequence("normalizers", {"type": "Prepend", "prepend": "▁"}, _replace(" ", "▁"))
_STRIP = {"type": "Strip", "strip_left": True, "strip_right": True}
_AS_IS = {"normalization_rule_name": "identity", "remove_extra_whitespaces": False}
_MAKERS: dict[str, Callable[[], Case]] = {
    **{name: functools.partial(_hub, name) for name in (UNCASED, ROBERTA, T5, XLMR, SMOLLM, MODERNBERT)},
    "llama3": lambda: _byte_level(_split(LLAMA3), whole_words=True, post_processor=_BYTES),
    "qwen": lambda: _byte_level(_split(QWEN), normalizer={"type": "NFC"}),
    "o200k": lambda: _byte_level(_split(O200K, "Removed", invert=True)),
    "digits": lambda: _edited(
        _trained_bpe(True), pre_tokenizer=json.loads(_hub_json(SMOLLM))["pre_tokenizer"], decoder=_BYTES
    ),
    "regex": lambda: _byte_level(
        _split(r"\p{N}{1,3}|\p{Han}+"),
        _split(r"\s+$|\.", "MergedWithPrevious"),
        _split(r"'|\s", "MergedWithNext"),
        {"type": "Punctuation", "behavior": "Contiguous"},
        normalizer=_sequence("normalizers", "NFKD", "StripAccents", "Lowercase", _STRIP),
    ),
    "whitespace": lambda: _llama2(False, pre_tokenizer={"type": "Whitespace"}),
    "llama2": lambda: _llama2(normalizer=_MARKS, pre_tokenizer=None),
    "mistral": lambda: _llama2(pre_tokenizer=_metaspace("first", False)),
    "metaspace": lambda: _t5_with(pre_tokenizer=_metaspace("always", True)),
    "metaspace first": lambda: _t5_with(_STRIP, pre_tokenizer=_metaspace("first", False)),
    "t5.model": lambda: sentencepiece_case(hub_folder(T5) / "spiece.model"),
    "xlm-r.model": lambda: sentencepiece_case(hub_folder(XLMR) / "sentencepiece.bpe.model"),
    "unigram bytes.model": lambda: _trained_sentencepiece(
        byte_fallback=True, user_defined_symbols=["<sep>", ".", "..", "Ａ"], **_AS_IS
    ),
    "unigram phrases.model": lambda: _trained_sentencepiece(
        split_by_whitespace=False, add_dummy_prefix=False
    ),
    "bpe.model": lambda: _trained_sentencepiece(model_type="bpe", user_defined_symbols=["<sep>", ".."]),
    "bpe bytes.model": lambda: _trained_sentencepiece(
        model_type="bpe", byte_fallback=True, allow_whitespace_only_pieces=True, **_AS_IS
    ),
    "tiktoken": lambda: _tiktoken(O200K, "o200k"),
    "tiktoken regex": lambda: _tiktoken(r" ?\p{L}++|\s++$|[^\p{L}\d]", r" ?\p{L}++|\s++$|[^\p{L}\d]"),
    "fairseq": _fairseq,
    "fairseq roberta": _fairseq_roberta,
    "gluonnlp": _gluonnlp,
}
FAMILIES = list(_MAKERS)


@functools.cache
def family(name: str) -> Case:
    return _MAKERS[name]()


def case_for(file: Path) -> Case:
    """A dict.txt must be RoBERTa's, whose ids are those of the vocab.json beside it."""
    if file.suffix == ".model":
        return sentencepiece_case(file)
    if file.suffix == ".tiktoken":
        return Case(file, Tiktoken(file))
    lowercase = "uncased" in f"{file.parent.name}/{file.name}"
    if file.suffix == ".vocab":
        return Case(file, gluonnlp_reference(file, lowercase))
    if file.name == "vocab.txt":
        return Case(file, reference_from(file.parent, lowercase), {"lowercase": lowercase})
    # The three byte-level forms share one slow pass, and differ only in whether spans leave out spaces.
    return Case(file, reference_from(file.parent, lowercase))


XLMR_FORMS = ["xlm-r/tokenizer.json", "xlm-r/sentencepiece.bpe.model", "xlm-r/dict.txt"]


def xlmr_case(form: str) -> Case:
    file = hub_folder(XLMR) / Path(form).name
    if file.name != "dict.txt":
        return case_for(file)
    model = file.with_name("sentencepiece.bpe.model")
    file = _save("dict.txt", fairseq_dictionary(model))
    return Case(file, FairseqOverSentencePiece(file, write(file.with_name(model.name), model.read_bytes())))
