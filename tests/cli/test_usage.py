"""Help, misuse and exit codes."""

import os
import re
from pathlib import Path

import pytest
from support.cli import refusal, run, simd_targets, succeed


@pytest.mark.parametrize(
    "flag",
    [
        "--max-length=4",
        "--max-length=16777217",
        "--max-length=-1",
        "--max-length=12x",
        "--max-length=1.5",
        "--mask-probability=1.01",
        "--mask-probability=nan",
        "--short-probability=-0.1",
        "--max-predictions=0",
        "--dupe-factor=0",
        "--shards=0",
        "--threads=0",
        "--window-tokens=1",
        "--seed=18446744073709551616",
        "--mask=sentence",
        "--format=csv",
        "--seed",
    ],
)
def test_an_option_out_of_range(corpus: Path, out: Path, bert: list, flag: str) -> None:
    name, _, value = flag.partition("=")
    message = refusal("mlm", corpus, *bert, "--output", out, flag, status=2)
    assert name in message
    assert value in message
    assert not out.exists()


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("mlm a --max-lenght 9", "did you mean --max-length?"),
        ("mlm a --dupe_factor=2", "--dupe-factor"),
        ("encode a --tokeniser t", "did you mean --tokenizer?"),
        ("encdoe a", "did you mean encode?"),
        ("encode a --tokenizer t --mask word", "--mask"),
        ("mlm a --output o", "--tokenizer is required"),
        ("mlm a --tokenizer t", "--output is required"),
        ("mlm --tokenizer t --output o", "at least one input"),
        ("encode - - --tokenizer t", "only once"),
        ("encode a --tokenizer t --output o/", "prefix"),
    ],
)
def test_misuse(tmp_path: Path, words: str, hint: str) -> None:
    assert hint in refusal(*words.split(), status=2, cwd=tmp_path)
    assert not any(tmp_path.iterdir())


def test_no_arguments_show_the_help_as_misuse() -> None:
    result = run()
    assert (result.returncode, result.stdout, result.stderr) == (2, b"", succeed("--help").stdout)


@pytest.mark.parametrize("job", ["encode", "decode", "mlm"])
def test_each_command_has_help_with_an_example(job: str) -> None:
    text = succeed(job, "--help").stdout.decode()
    assert re.search(rf"tokenloom {job} .*--tokenizer \S+/", text)
    assert text == succeed("help", job).stdout.decode()
    assert job in succeed("--help").stdout.decode()


def test_the_reference_page_is_up_to_date() -> None:
    page = Path(__file__).parents[2] / "docs/reference.md"
    assert page.read_bytes() == succeed("--reference").stdout, (
        "run: tokenloom --reference > docs/reference.md"
    )


def test_a_forced_simd_target_is_the_one_that_runs(corpus: Path, bert: list) -> None:
    assert simd_targets()
    for target in simd_targets():
        assert succeed("encode", corpus, *bert, simd=target).stderr.decode().endswith(f" with {target}\n")
    assert "Z80" in refusal("--version", status=2, env=os.environ | {"TOKENLOOM_SIMD": "Z80"})
