"""The other libraries. Each also has an adapter in libraries/."""

from dataclasses import dataclass
from typing import Literal

Family = Literal["bpe", "wordpiece", "unigram", "sentencepiece-bpe"]
_ALL: tuple[Family, ...] = ("bpe", "wordpiece", "unigram", "sentencepiece-bpe")
_IN_MEMORY = ("batch", "calls", "decode", "start")


@dataclass(frozen=True)
class Peer:
    name: str
    path: str
    """Its fastest calls, in words."""
    families: tuple[Family, ...]
    forms: tuple[str, ...] = (".json",)
    """The suffixes of the vocabulary files that it reads. Any other is converted to the first."""
    tasks: tuple[str, ...] = _IN_MEMORY
    slow: bool = False
    """It only ever gets a sample of a corpus, and one run."""
    requirement: str = ""
    unfit_models: tuple[str, ...] = ()

    @property
    def package(self) -> str:
        return self.name.partition("-")[0]

    @property
    def adapter(self) -> str:
        return self.name.replace("-", "_").replace(".", "_")


PEERS = {
    peer.name: peer
    for peer in (
        Peer(
            "gigatoken",
            "the backend's encode_batch (a flat array), encode, decode and encode_files",
            ("bpe", "sentencepiece-bpe"),
            (".json", ".tiktoken"),
            (*_IN_MEMORY, "store"),
        ),
        Peer(
            "snaptokens",
            "encode_batch_flat, encode and decode_batch; loads its own .tkz; has no Unigram",
            ("bpe", "sentencepiece-bpe"),
        ),
        Peer("tokenizers", "compile(), then encode_batch, encode and decode", _ALL),
        Peer(
            "nanotoken",
            "encode_batch (a flat array), the backend's encode, decode_batch and encode_files",
            ("wordpiece",),
            tasks=(*_IN_MEMORY, "store"),
        ),
        Peer("tokie", "batch (a flat array), encode and decode; loads its own .tokie", _ALL),
        Peer(
            "sentencepiece",
            'encode with return_type="numpy", and decode',
            ("unigram", "sentencepiece-bpe"),
            (".model",),
        ),
        # It takes ids for ranks, which RoBERTa's are not.
        Peer(
            "tiktoken",
            "encode_to_numpy and decode; loads pickled ranks",
            ("bpe",),
            (".pickle",),
            slow=True,
            unfit_models=("roberta",),
        ),
        Peer("gigabpe", "train_tokenizer", (), tasks=("train",)),
        Peer(
            "tokenizers-0.23",
            "encode_batch_fast, decode_batch and ByteLevelBPETokenizer.train",
            _ALL,
            tasks=(*_IN_MEMORY, "train"),
            slow=True,
            requirement="tokenizers==0.23.*",
        ),
    )
}

# The library that owns each form of vocabulary.
REFERENCES = {".json": "tokenizers-0.23", ".tiktoken": "tiktoken", ".model": "sentencepiece"}
