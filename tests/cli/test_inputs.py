"""The forms that input may take, and how it is found."""

import codecs
from pathlib import Path

import pytest
from support.corpora import as_jsonl, write
from support.hub_files import hub_folder
from support.reference import GPT2, reference, reference_ids
from support.same_ids import printed_ids

BOM = codecs.BOM_UTF8


def assert_reads(texts: list[str], *arguments: object, **options: object) -> None:
    """GPT-2's ids show every byte of each document."""
    ours = printed_ids(*arguments, "--tokenizer", hub_folder(GPT2), **options)
    assert ours == reference_ids(reference(GPT2), texts)


@pytest.mark.parametrize(
    "content",
    [
        b"one\n  two\n\nthree\n",
        b"one\n  two\n\nthree",
        BOM + b"one\n  two\n\nthree\n",
        b"one\r\n  two\r\n\r\nthree\r\n",
        b"one\r  two\r\rthree\r",
        b"\n\none\n  two\n\n\n\nthree\n\n\n",
        b"one\n  two\n \t\nthree\n",
    ],
)
def test_text_as_editors_save_it(content: bytes) -> None:
    assert_reads(["one\n  two", "three"], "-", stdin=content)


@pytest.mark.parametrize(("rule", "texts"), [("line", ["a", "b", "c"]), ("file", ["a\nb\n\nc\n"])])
def test_what_ends_a_document(rule: str, texts: list[str]) -> None:
    assert_reads(texts, "-", "--documents", rule, stdin=b"a\r\nb\r\n\r\nc\r\n")


@pytest.mark.parametrize(
    "content",
    [
        b'{"text":"a\\r\\nb "}\n{"text":"\\u00e9\\ud83d\\ude00"}',
        BOM + '{"text":"a\\r\\nb "}\r\n{"text":"é😀"}\r\n'.encode(),
        '\n{"text":"a\\r\\nb "}\n  \n\n { "text" : "é😀" } \n\n'.encode(),
        '{"meta":{"text":"no"},"text":"a\\r\\nb "}\n{"te\\u0078t":"é😀","n":[1e9,null,NaN]}\n'.encode(),
    ],
)
def test_json_lines_as_programs_write_them(tmp_path: Path, content: bytes) -> None:
    assert_reads(["a\r\nb ", "é😀"], write(tmp_path / "a.jsonl", content))


def test_another_field_and_a_stated_format(tmp_path: Path) -> None:
    line = '{"text":"no","body":"yes"}'
    file = write(tmp_path / "a.data", line.encode())
    assert_reads(["yes"], file, "--input-format=jsonl", "--text-field=body")
    assert_reads([line], file.rename(tmp_path / "a.jsonl"), "--input-format=text")


def test_line_ends_that_straddle_blocks_of_a_large_file(tmp_path: Path) -> None:
    # Seven bytes a document put every byte of CRLF CRLF at some multiple of a power of two.
    ids = printed_ids(write(tmp_path / "a.txt", b"the\r\n\r\n" * 700_000), "--tokenizer", hub_folder(GPT2))
    assert ids == reference_ids(reference(GPT2), ["the"]) * 700_000


@pytest.fixture
def tree(tmp_path: Path) -> Path:
    """Each file holds its own name, without a final line break."""
    for name in ("b.txt", "a 10.txt", "a 9.txt", "Z.txt", "é.txt", "sub/c.txt", ".hidden.txt", "x[1].md"):
        write(tmp_path / "my texts" / name, name.encode())
    write(tmp_path / "my texts/d.jsonl", as_jsonl(["d.jsonl"]))
    return tmp_path / "my texts"


def test_a_folder_is_read_in_bytewise_order_without_hidden_files(tree: Path) -> None:
    assert_reads(["Z.txt", "a 10.txt", "a 9.txt", "b.txt", "d.jsonl", "sub/c.txt", "x[1].md", "é.txt"], tree)


def test_a_readme_is_a_document_only_among_texts(tmp_path: Path) -> None:
    write(tmp_path / "README.md", b"About")
    assert_reads(["About"], tmp_path)
    write(tmp_path / "data/a.jsonl", as_jsonl(["a"]))
    write(tmp_path / "data/b.csv", b"text\nb")
    assert_reads(["a", "b"], tmp_path)
    assert_reads(["About", "a", "b"], tmp_path / "README.md", tmp_path / "data")
    write(tmp_path / "notes.md", b"Notes")
    assert_reads(["About", "a", "b", "Notes"], tmp_path)


@pytest.mark.parametrize(
    ("arguments", "texts"),
    [
        (["*.txt"], ["Z.txt", "a 10.txt", "a 9.txt", "b.txt", "é.txt"]),
        (["a ?.txt", "*/*.txt"], ["a 9.txt", "sub/c.txt"]),
        (["**/[bc].txt"], ["b.txt", "sub/c.txt"]),
        (["b.txt", "-", "Z.txt", "b.txt"], ["b.txt", "piped", "Z.txt", "b.txt"]),
        (["x[1].md", ".hidden.txt"], ["x[1].md", ".hidden.txt"]),
    ],
)
def test_patterns_and_names_in_the_order_given(tree: Path, arguments: list[str], texts: list[str]) -> None:
    assert_reads(texts, *arguments, cwd=tree, stdin=b"piped")
