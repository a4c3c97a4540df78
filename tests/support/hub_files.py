"""Real vocabularies for tests, as folders under .cache/vocabularies. Run this file to fetch them all."""

import fcntl
import shutil
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / ".cache/vocabularies"
_JSON = ["tokenizer.json", "tokenizer_config.json"]
_BPE = [*_JSON, "vocab.json", "merges.txt"]
_WORDPIECE = [*_JSON, "vocab.txt"]
MODELS = {
    "openai-community/gpt2": _BPE,
    "FacebookAI/roberta-base": _BPE,
    "google-bert/bert-base-uncased": _WORDPIECE,
    "google-bert/bert-base-cased": _WORDPIECE,
    "google-bert/bert-base-multilingual-cased": _WORDPIECE,
    "google-bert/bert-base-chinese": _WORDPIECE,
    "google-t5/t5-small": [*_JSON, "spiece.model"],
    "FacebookAI/xlm-roberta-base": [*_JSON, "sentencepiece.bpe.model"],
    "HuggingFaceTB/SmolLM2-135M-Instruct": _JSON,
    "answerdotai/ModernBERT-base": _JSON,
}


def hub_folder(name: str) -> Path:
    """The folder that holds the files of one of MODELS, fetched on first use."""
    folder = FOLDER / name
    if not folder.is_dir():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with (FOLDER / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                _download(name, folder)
    return folder


def _download(name: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    partial = folder.with_name(f"{folder.name}.partial")
    partial.mkdir(parents=True, exist_ok=True)
    for file in MODELS[name]:
        shutil.copyfile(hf_hub_download(name, file), partial / file)
    partial.rename(folder)


if __name__ == "__main__":
    for model in MODELS:
        hub_folder(model)
