"""Checks that need PyTorch. test_python_training.py runs this in the consumers' environment."""

import sys
from pathlib import Path

import numpy as np
import tokenloom
import torch
from torch.utils.data import BatchSampler, DataLoader, SequentialSampler, Subset

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.corpora import documents
from support.hub_files import hub_folder
from support.python_api import assert_same

BERT = hub_folder("google-bert/bert-base-uncased")
TEXTS = [" ".join(document) for document in documents(60)]


def joined(loader: DataLoader) -> dict[str, np.ndarray]:
    batches = [*loader]
    return {name: torch.cat([batch[name] for batch in batches]).numpy() for name in batches[0]}


def check_ways_to_batch(dataset: tokenloom.Dataset) -> None:
    sampler = BatchSampler(SequentialSampler(dataset), 7, drop_last=False)
    for loader in (
        DataLoader(dataset, batch_size=7),
        DataLoader(dataset, batch_size=7, collate_fn=tokenloom.collate),
        DataLoader([*dataset], batch_size=7, collate_fn=tokenloom.collate),
        DataLoader(Subset(dataset, range(len(dataset))), batch_size=7, collate_fn=tokenloom.collate),
        DataLoader(dataset, batch_size=None, sampler=sampler),
    ):
        assert_same(joined(loader), dataset[:])
    assert_same(dataset[torch.tensor([3, 1])], dataset[[3, 1]])
    assert_same(dataset[torch.tensor(3)], dataset[3])


def check_persistent_workers(dataset: tokenloom.Dataset, method: str) -> None:
    workers = {"num_workers": 2, "persistent_workers": True, "multiprocessing_context": method}
    loader = DataLoader(dataset, batch_size=7, collate_fn=tokenloom.collate, **workers)
    seen = set()
    for epoch in range(3):
        dataset.set_epoch(epoch)
        found = joined(loader)
        assert_same(found, dataset[:])
        seen.add(found["input_ids"].tobytes())
    assert len(seen) == 3


def check_collator_in_workers(tokenizer: tokenloom.Tokenizer) -> None:
    def two_passes() -> list[bytes]:
        torch.manual_seed(1)
        collator = tokenloom.MaskingCollator(tokenizer, seed=1)
        loader = DataLoader([tokenizer.encode(TEXTS[0])] * 4, collate_fn=collator, num_workers=2)
        return [batch["labels"].numpy().tobytes() for _ in range(2) for batch in loader]

    masks = two_passes()
    assert len(set(masks)) == 8
    assert masks == two_passes()


def check_beside_hugging_face(tokenizer: tokenloom.Tokenizer) -> None:
    import datasets
    import transformers

    column = datasets.Dataset.from_dict({"text": TEXTS})["text"]
    assert_same(*(tokenloom.mlm(documents=texts, tokenizer=tokenizer)[:] for texts in (column, TEXTS)))
    assert tokenizer.encode_batch(column).tolist() == tokenizer.encode_batch(TEXTS).tolist()

    reference = transformers.BertTokenizer.from_pretrained(BERT)
    examples = [reference(text, text[:50], return_special_tokens_mask=True) for text in TEXTS]
    ours = tokenloom.MaskingCollator(tokenizer, pad_to_multiple_of=8)(examples)
    theirs = transformers.DataCollatorForLanguageModeling(reference, pad_to_multiple_of=8, seed=1)(examples)
    shares = [(batch["labels"] >= 0).sum() / batch["attention_mask"].sum() for batch in (ours, theirs)]
    assert abs(shares[0] - shares[1]) < 0.015
    for batch in (ours, theirs):
        labels = batch.pop("labels")
        batch["input_ids"] = torch.where(labels < 0, batch["input_ids"], labels)
    assert_same(*({name: batch[name].numpy() for name in sorted(batch)} for batch in (ours, theirs)))


def main() -> None:
    dataset = tokenloom.mlm(documents=TEXTS, tokenizer=BERT, max_length=64)
    check_ways_to_batch(dataset)
    for method in ("fork", "spawn"):
        check_persistent_workers(dataset, method)
    check_collator_in_workers(dataset.tokenizer)
    check_beside_hugging_face(dataset.tokenizer)
    print("checked")


if __name__ == "__main__":
    main()
