"""Trains a tiny BERT on the CPU, from examples that are paired and masked as they are asked for.

pip install torch transformers
python examples/train_bert.py [INPUT...]
"""

import sys
from pathlib import Path

import tokenloom
import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForPreTraining

STEPS = 60


def main() -> None:
    dataset = tokenloom.mlm(
        sys.argv[1:] or Path(__file__).with_name("sample.txt"),
        tokenizer="google-bert/bert-base-uncased",
        layout="hf",  # The fields are then the model's own keywords.
        mask="word",
        max_length=48,
        seed=1,
    )
    print(dataset)

    torch.manual_seed(1)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    model = BertForPreTraining(BertConfig(vocab_size=dataset.tokenizer.vocab_size, **sizes))
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    loader = DataLoader(
        dataset,
        batch_size=4,
        shuffle=True,
        collate_fn=tokenloom.collate,
        num_workers=1,
        persistent_workers=True,
    )

    step = 0
    for epoch in range(STEPS):
        dataset.set_epoch(epoch)  # New masks, in the worker too.
        for batch in loader:
            loss = model(**batch).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            step += 1
            print(f"epoch {epoch}, step {step}: loss {loss.item():.3f}")
            if step == STEPS:
                return


if __name__ == "__main__":
    main()
