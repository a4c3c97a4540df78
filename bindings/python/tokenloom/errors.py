"""The core's one error, as the kinds of exception that Python code expects."""

import os
import re


class TokenloomError(Exception):
    """Its message reads "file:line: cause"."""

    code: str = ""
    """bad_option, bad_input, bad_tokenizer, unsupported, limit, not_found, output_exists or io."""
    file: str | None = None
    line: int | None = None


class OptionError(TokenloomError, ValueError):
    """An unknown option, a value out of range, or options that cannot work together."""

    code = "bad_option"


class InputError(TokenloomError, ValueError):
    """A corpus, token store or tokenizer that is damaged, unsupported, too large or unfit for the job."""

    code = "bad_input"


class NotFoundError(TokenloomError, FileNotFoundError):
    """A missing file, folder or hub model."""

    code = "not_found"


class OutputExistsError(TokenloomError, FileExistsError):
    """Something else is at the output."""

    code = "output_exists"


class _SystemError(TokenloomError, OSError):
    code = "io"


_KINDS = {kind.code: kind for kind in (OptionError, NotFoundError, OutputExistsError, _SystemError)}
_QUOTE_OR_FLAG = re.compile(r'"[^"]*"|(?<![^\s(])--(no-)?(\w+(?:-\w+)*)')


def respell(message: str) -> str:
    """Spells the command's flags as keywords. What the message quotes stays as it is."""

    def keyword(match: re.Match[str]) -> str:
        return f"`{match[2].replace('-', '_')}{'=False' if match[1] else ''}`" if match[2] else match[0]

    return _QUOTE_OR_FLAG.sub(keyword, message)


def from_core(code: str, cause: str, file: bytes, line: int) -> TokenloomError:
    place = file.decode(errors="replace") + (f":{line}" if line else "")
    error = _KINDS.get(code, InputError)(f"{place}: {respell(cause)}" if file else respell(cause))
    error.code, error.file, error.line = code, os.fsdecode(file) or None, line or None
    return error
