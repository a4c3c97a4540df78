"""Learns a vocabulary, and then trains a tiny GPT-2 on the CPU from packed rows.

pip install torch transformers
python examples/train_gpt2.py [INPUT...]
"""

import itertools
import sys
from pathlib import Path

import tokenloom
import torch
from torch.utils.data import DataLoader
from transformers import GPT2Config, GPT2LMHeadModel

STEPS = 60


def main() -> None:
    inputs = sys.argv[1:] or Path(__file__).with_name("sample.txt")
    tokenizer = tokenloom.Tokenizer.train(inputs, vocab_size=1000, special_token="<|endoftext|>")
    dataset = tokenloom.causal(inputs, tokenizer=tokenizer, layout="hf", max_length=64, seed=1)
    print(tokenizer, dataset)

    torch.manual_seed(1)
    end = tokenizer.special_ids["eos"]
    sizes = {"n_positions": 64, "n_embd": 64, "n_layer": 2, "n_head": 2}
    model = GPT2LMHeadModel(
        GPT2Config(vocab_size=tokenizer.vocab_size, bos_token_id=end, eos_token_id=end, **sizes)
    )
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    loader = DataLoader(dataset, batch_size=8, shuffle=True, collate_fn=tokenloom.collate)

    batches = itertools.chain.from_iterable(itertools.repeat(loader))
    for step, batch in enumerate(itertools.islice(batches, STEPS), 1):
        loss = model(**batch).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"step {step}: loss {loss.item():.3f}")

    prompt = torch.from_numpy(tokenizer.encode("The")).long()[None]
    written = model.eval().generate(
        prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=20, pad_token_id=end
    )
    print(repr(tokenizer.decode(written[0])))


if __name__ == "__main__":
    main()
