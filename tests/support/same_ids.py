"""Compares our ids for many documents with the reference's, on each SIMD target."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from support.cli import contents, simd_targets, succeed
from support.corpora import as_jsonl, write
from support.megatron import read_store
from support.node_tests import NODE, RUN
from support.reference import Reference, reference_ids
from support.reference_cache import hash_of_ids, reference_hashes
from tokenizers import Tokenizer


def printed_ids(*arguments: object, **options: object) -> list[list[int]]:
    return [json.loads(line) for line in succeed("encode", *arguments, **options).stdout.splitlines()]


def _difference(reference: Tokenizer | Reference, text: str, ours: list[int]) -> str:
    [theirs] = reference_ids(reference, [text])
    pairs = zip([*ours, None], [*theirs, None], strict=False)
    at = next(index for index, (left, right) in enumerate(pairs) if left != right)
    near = text if len(text) < 80 else reference.decode(theirs[max(0, at - 4) : at + 6])
    return f"near {near!a}: ours {ours[at : at + 6]}, the reference's {theirs[at : at + 6]}"


def _encode_in_node(corpus: Path, prefix: Path, tokenizer: object, *flags: object) -> None:
    options = {"inputs": [str(corpus)], "output": str(prefix), "tokenizer": str(tokenizer)}
    for flag in flags:
        options["lowercase"] = {"--lowercase": True, "--no-lowercase": False}[flag]
    script = f'await (await import("tokenloom/node")).run("encode", {json.dumps(options)})'
    subprocess.run([NODE, "--eval", script], cwd=RUN.parent, check=True)


def assert_same_ids(
    texts: Sequence[str],
    reference: Tokenizer | Reference,
    *tokenizer: object,
    cache: bool = True,
    javascript: bool = False,
) -> None:
    """`tokenizer` is the value of --tokenizer and any flags that go with it."""
    if cache:
        expected = reference_hashes(reference, texts)
    else:
        expected = [hash_of_ids(ids) for ids in reference_ids(reference, texts)]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write(Path(scratch, "corpus.jsonl"), as_jsonl(texts))
        verified = None
        for target in [*simd_targets(), *["WebAssembly"] * javascript]:
            prefix = Path(scratch, target, "store")
            if target == "WebAssembly":
                _encode_in_node(corpus, prefix, *tokenizer)
            else:
                succeed("encode", corpus, "--output", prefix, "--tokenizer", *tokenizer, simd=target)
            files = contents(prefix.parent)
            if files == verified:
                continue
            ours = read_store(prefix).documents()
            assert len(ours) == len(texts), f"{target}: {len(ours)} documents for {len(texts)} texts"
            wrong = [index for index, ids in enumerate(ours) if hash_of_ids(ids) != expected[index]]
            examples = [_difference(reference, texts[index], ours[index].tolist()) for index in wrong[:8]]
            assert not wrong, "\n".join([f"{target}: {len(wrong)} documents differ", *examples])
            verified = files
