"""What is measured. A new row, job or peer is an entry here; a peer also has a script in peers/."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    """One of our commands, without its input, tokenizer, threads and output."""

    words: tuple[str, ...]
    # Where the row's own model lacks the special tokens that the job needs.
    model: str | None = None


@dataclass(frozen=True)
class Peer:
    name: str
    requirement: str
    script: str
    includes: str
    slow: bool = False


@dataclass(frozen=True)
class Row:
    model: str
    jobs: tuple[Job, ...]
    peers: tuple[Peer, ...]
    # Such a row has neither model nor jobs: see training.py.
    trains: bool = False
    # The model's file.
    file: str = "tokenizer.json"


_FROM_FILE = "encode_files: reading, JSON and tokenizing; not start-up, loading the vocabulary or writing"

BASELINE = Peer(
    "tokenizers",
    "tokenizers==0.23.*",
    "run_tokenizers.py",
    "encode_batch_fast on strings in memory; not start-up, loading the vocabulary, reading, JSON or writing",
    slow=True,
)
_ONE_BY_ONE = "encode on strings in memory; not start-up, loading the vocabulary, reading, JSON or writing"
SENTENCEPIECE = Peer("sentencepiece", "sentencepiece==0.2.1", "run_sentencepiece.py", _ONE_BY_ONE, slow=True)
GIGATOKEN = Peer("gigatoken", "gigatoken", "run_gigatoken.py", _FROM_FILE)
NANOTOKEN = Peer("nanotoken", "nanotoken", "run_nanotoken.py", _FROM_FILE)

_TRAINING = "reading a text file, training and writing tokenizer.json; not start-up"
TRAINERS = (
    Peer(
        "tokenizers",
        "tokenizers==0.23.*",
        "train_tokenizers.py",
        f"in the train row, one run of {_TRAINING}",
        slow=True,
    ),
    Peer("gigabpe", "gigabpe", "train_gigabpe.py", _TRAINING),
)

ENCODE = Job(("encode",))

# Each list starts with the job that the others are held against.
_OBJECTIVES = [
    "mlm",
    "mlm --pairs order --mask ngram",
    "mlm --pairs none --mask none",
    "causal",
    "causal --packing best-fit --max-length 2048",
    "causal --packing none",
    "dialogue",
]
_FORMATS = [
    "mlm",
    "mlm --layout bort",
    *(f"mlm --format {name}" for name in ("npy", "jsonl", "tfrecord", "mindrecord", "shelve")),
]


def _jobs(commands: list[str]) -> tuple[Job, ...]:
    return tuple(Job(tuple(command.split())) for command in commands)


ROWS = {
    "bpe": Row(
        "openai-community/gpt2", (ENCODE, Job(("mlm",), "FacebookAI/roberta-base")), (BASELINE, GIGATOKEN)
    ),
    "wordpiece": Row("google-bert/bert-base-uncased", (ENCODE, Job(("mlm",))), (BASELINE, NANOTOKEN)),
    "neox": Row("answerdotai/ModernBERT-base", (ENCODE,), (BASELINE,)),
    "unigram": Row("FacebookAI/xlm-roberta-base", (ENCODE,), (BASELINE,)),
    "sentencepiece": Row("google-t5/t5-small", (ENCODE,), (SENTENCEPIECE,), file="spiece.model"),
    "train": Row("", (), TRAINERS, trains=True),
    "objectives": Row("FacebookAI/roberta-base", _jobs(_OBJECTIVES), ()),
    "formats": Row("google-bert/bert-base-uncased", _jobs(_FORMATS), ()),
}
