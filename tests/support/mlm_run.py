"""Runs `mlm` on a corpus of lines and passes the output through the checker."""

from pathlib import Path

from support.cli import succeed
from support.corpora import Document, as_text, write
from support.hub_files import hub_folder
from support.mlm_checker import Checker, Row, Rules
from support.reference import UNCASED, reference
from support.source_text import Source


class MlmRun:
    def __init__(
        self, folder: Path, corpus: list[Document], rules: Rules, *flags: object, model: str = UNCASED
    ) -> None:
        self.input = write(folder / "corpus.txt", as_text(corpus))
        self.output = folder / "out"
        self.flags = ["--tokenizer", hub_folder(model), *rules.flags(), *flags]
        self.summary = succeed("mlm", self.input, "--output", self.output, *self.flags).stderr.decode()
        self.source = Source.of_lines(corpus, reference(model))
        self.checker = Checker(self.source, reference(model), rules)
        self.rows: list[Row] = self.checker.check_folder(self.output)
