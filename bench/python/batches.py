"""batches.py CORPUS_JSONL SCRATCH REPEATS: times batches of 32 by 512 for BERT, as tensors, on one core.

Prints, for each task, the seconds a batch of ours and of the peer, for each repeat.
"""

import itertools
import json
import os
import sys
import time
import types
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import tokenloom
import torch
import transformers
from megatron.core.datasets.bert_dataset import BERTMaskedWordPieceDataset, BERTMaskedWordPieceDatasetConfig
from megatron.core.datasets.indexed_dataset import IndexedDataset
from megatron.core.datasets.utils import Split
from torch.utils.data import DataLoader

CORPUS, SCRATCH, REPEATS = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
MODEL, LENGTH, BATCH = "google-bert/bert-base-uncased", 512, 32
Batches = Callable[[], Iterable[Any]]
Task = tuple[str, Batches, str, Batches]
FORMS: dict[str, Callable[[Any], Any]] = {"lists": list, "arrays": np.array}


def seconds_a_batch(batches: Batches) -> float:
    """Over a fifth of a second of processor time, and at least three batches."""
    start = time.process_time()
    endless = itertools.chain.from_iterable(batches() for _ in itertools.count())
    for count, _ in enumerate(endless, 1):
        if (elapsed := time.process_time() - start) > 0.2 and count >= 3:
            break
    return elapsed / count


def collator_tasks(tokenizer: tokenloom.Tokenizer) -> Iterable[Task]:
    reference = transformers.AutoTokenizer.from_pretrained(MODEL)
    with CORPUS.open("rb") as lines:
        texts = [json.loads(line)["text"] for line in itertools.islice(lines, 8 * BATCH * 4)]
    long_texts = [" ".join(texts[at : at + 4]) for at in range(0, len(texts), 4)]
    wanted = {
        "return_special_tokens_mask": True,
        "return_offsets_mapping": True,
        "return_token_type_ids": False,
    }
    columns = reference(long_texts, max_length=LENGTH, truncation=True, padding="max_length", **wanted)

    def collated(collator: Any, names: list[str], form: Callable[[Any], Any]) -> Batches:
        rows = [{name: form(columns[name][at]) for name in names} for at in range(len(long_texts))]
        return lambda: (collator(rows[at : at + BATCH]) for at in range(0, len(rows), BATCH))

    # The peer is faster with special_tokens_mask, and needs offset_mapping for whole words. We need neither.
    plain = ["input_ids", "attention_mask"]
    peer = f"transformers {version('transformers')}"
    for mask, (form_name, form) in itertools.product(("token", "word"), FORMS.items()):
        ours = tokenloom.MaskingCollator(tokenizer, mask="word" if mask == "word" else "token")
        theirs = transformers.DataCollatorForLanguageModeling(reference, whole_word_mask=mask == "word")
        names = [*plain, "special_tokens_mask", *["offset_mapping"] * (mask == "word")]
        yield (
            f"collator, {mask} masks, from {form_name}",
            collated(ours, plain, form),
            peer,
            collated(theirs, names, form),
        )


def megatron_dataset(tokenizer: tokenloom.Tokenizer, store: str) -> Any:
    spellings = {id: tokenizer.id_to_token(id) for id in range(len(tokenizer))}
    vocabulary = types.SimpleNamespace(inv_vocab=spellings, unique_identifiers=MODEL, **tokenizer.special_ids)
    config = BERTMaskedWordPieceDatasetConfig(
        random_seed=1,
        sequence_length=LENGTH,
        blend=([store], None),
        split="1,0,0",
        path_to_cache=str(SCRATCH / "megatron"),
        tokenizer=vocabulary,
        masking_probability=0.15,
        short_sequence_probability=0.1,
        masking_max_ngram=3,
        masking_do_full_word=True,
        masking_do_permutation=False,
        masking_use_longer_ngrams=False,
        masking_use_geometric_distribution=False,
        classification_head=True,
    )
    torch.distributed.init_process_group("gloo", store=torch.distributed.HashStore(), rank=0, world_size=1)
    indexed = IndexedDataset(store)
    documents = np.arange(len(indexed.document_indices) - 1, dtype=np.int32)
    # It fails without a number of samples. This is about one pass over the corpus.
    samples = int(indexed.sequence_lengths.sum()) // LENGTH
    return BERTMaskedWordPieceDataset(indexed, store, documents, samples, Split.train, config)


def dataset_tasks(tokenizer: tokenloom.Tokenizer) -> Iterable[Task]:
    store = str(SCRATCH / "store")
    tokenloom.run("encode", CORPUS, tokenizer=tokenizer, sentences=True, output=store, overwrite=True)
    ours = tokenloom.mlm(
        store, tokenizer=tokenizer, pairs="order", mask="ngram", layout="libai", cache_dir=SCRATCH
    )
    theirs = megatron_dataset(tokenizer, store)

    def loaded(dataset: Any, collate: Any = None) -> Batches:
        return lambda: DataLoader(dataset, batch_size=BATCH, shuffle=True, collate_fn=collate)

    peer = f"megatron-core {version('megatron-core')}"
    yield "DataLoader, tokenloom.collate", loaded(ours, tokenloom.collate), peer, loaded(theirs)
    yield "DataLoader, default collate", loaded(ours), peer, loaded(theirs)


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    tokenizer = tokenloom.Tokenizer.load(MODEL)
    found = []
    for task, ours, peer, theirs in [*collator_tasks(tokenizer), *dataset_tasks(tokenizer)]:
        times = [[seconds_a_batch(ours), seconds_a_batch(theirs)] for _ in range(REPEATS)]
        found.append({"task": task, "peer": peer, "seconds": times})
    print(json.dumps(found))


main()
