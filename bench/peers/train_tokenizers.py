from tokenizers import ByteLevelBPETokenizer
from training_protocol import OPTIONS, OUTPUT, TEXT, report


def train() -> None:
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train([TEXT], show_progress=False, **OPTIONS)
    tokenizer.save(OUTPUT)


report(train)
