"""Raw text in, language-model training data out.

>>> dataset = tokenloom.mlm("corpus.jsonl", tokenizer="google-bert/bert-base-uncased", layout="hf")
>>> loader = torch.utils.data.DataLoader(dataset, batch_size=32, collate_fn=tokenloom.collate)
"""

from tokenloom._core import VERSION
from tokenloom.batches import Batch, Example, Examples, Field, collate
from tokenloom.collator import MaskingCollator
from tokenloom.dataset import Dataset, causal, dialogue, mlm
from tokenloom.errors import InputError, NotFoundError, OptionError, OutputExistsError, TokenloomError
from tokenloom.host import Progress
from tokenloom.jobs import Report, run
from tokenloom.shards import Shards, open
from tokenloom.tokenizer import Alignment, Encodings, Tokenizer

__version__ = VERSION
__all__ = [
    "Alignment",
    "Batch",
    "Dataset",
    "Encodings",
    "Example",
    "Examples",
    "Field",
    "InputError",
    "MaskingCollator",
    "NotFoundError",
    "OptionError",
    "OutputExistsError",
    "Progress",
    "Report",
    "Shards",
    "Tokenizer",
    "TokenloomError",
    "causal",
    "collate",
    "dialogue",
    "mlm",
    "open",
    "run",
]
