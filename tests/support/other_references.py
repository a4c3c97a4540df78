"""The references for files that Hugging Face `tokenizers` does not read, behind one interface."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import sentencepiece
import tiktoken
from tiktoken.load import load_tiktoken_bpe
from tiktoken_ext import openai_public
from tokenizers import BertWordPieceTokenizer, Tokenizer


def _key(library: str, *files: Path) -> str:
    return " ".join([library, *(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)])


class Tiktoken:
    """Without an `encoding`, the pattern is the one that tiktoken has for a file of this name."""

    def __init__(self, file: Path, encoding: tiktoken.Encoding | None = None) -> None:
        if encoding is None:
            with mock.patch.dict("os.environ", TIKTOKEN_CACHE_DIR=""):
                ranks = load_tiktoken_bpe(str(file))
            with mock.patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
                encoding = tiktoken.Encoding(**getattr(openai_public, file.stem)())
        self.encoding = encoding
        self.key = _key(f"tiktoken {tiktoken.__version__}", file)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.encoding.encode_ordinary(text) for text in texts]

    def decode(self, ids: Sequence[int]) -> str:
        return self.encoding.decode(ids)


class SentencePiece:
    def __init__(self, file: Path) -> None:
        self.processor = sentencepiece.SentencePieceProcessor(model_file=str(file))
        self.key = _key(f"sentencepiece {sentencepiece.__version__}", file)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.processor.encode(text) for text in texts]

    def decode(self, ids: Sequence[int]) -> str:
        return self.processor.decode(list(ids))


class FairseqOverSentencePiece:
    """sentencepiece's pieces, looked up as fairseq's Dictionary does. fairseq itself needs PyTorch."""

    def __init__(self, dictionary: Path, model: Path) -> None:
        self.processor = sentencepiece.SentencePieceProcessor(model_file=str(model))
        lines = dictionary.read_bytes().decode().split("\n")[:-1]
        self.symbols = ["<s>", "<pad>", "</s>", "<unk>", *(line.rsplit(" ", 1)[0] for line in lines)]
        self.index = {symbol: index for index, symbol in enumerate(self.symbols)}
        self.key = _key(f"fairseq over sentencepiece {sentencepiece.__version__}", dictionary, model)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        cut = (self.processor.encode(text, out_type=str) for text in texts)
        return [[self.index.get(piece, 3) for piece in pieces] for pieces in cut]

    def decode(self, ids: Sequence[int]) -> str:
        joined = "".join(self.symbols[each] for each in ids if each not in (0, 2))
        return joined.replace(" ", "").replace("▁", " ").strip()


def fairseq_dictionary(model: Path) -> bytes:
    """Lists a model's pieces after its first three, in order, as XLM-R's dict.txt does."""
    processor = sentencepiece.SentencePieceProcessor(model_file=str(model))
    return "".join(f"{processor.id_to_piece(each)} 1\n" for each in range(3, len(processor))).encode()


def gluonnlp_reference(file: Path, lowercase: bool) -> Tokenizer:
    """Hugging Face's WordPiece over the file's own ids."""
    bert = BertWordPieceTokenizer(json.loads(file.read_bytes())["token_to_idx"], lowercase=lowercase)
    tokenizer = Tokenizer.from_str(bert.to_str())
    tokenizer.encode_special_tokens = True
    return tokenizer
