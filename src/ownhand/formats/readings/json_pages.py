"""A reading as JSON, which holds all of it and so can be opened again."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ownhand.errors import FileError
from ownhand.formats.documents.text_layer import ReadBlock, ReadLine, ReadPage, ReadWord
from ownhand.formats.readings.plain import text_of


def write(pages: Sequence[ReadPage]) -> bytes:
    def of_page(page: ReadPage) -> dict[str, Any]:
        lines = [{"text": line.text, "box": line.box, **asdict(line)} for line in page.lines]
        return {**asdict(page), "lines": lines}

    content = {"text": text_of(pages), "pages": list(map(of_page, pages))}
    return (json.dumps(content, ensure_ascii=False) + "\n").encode()


def read(data: bytes | str) -> tuple[ReadPage, ...]:
    try:
        return tuple(map(_page, _frozen(json.loads(data)["pages"])))
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise FileError("it is not a reading that Ownhand saved as JSON; read its source again") from error


def _frozen(value: Any) -> Any:
    """`value` with tuples for all its lists."""
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _page(fields: dict[str, Any]) -> ReadPage:
    lines = tuple(map(_line, fields["lines"]))
    blocks = tuple(ReadBlock(**block) for block in fields["blocks"])
    if [index for block in blocks for index in block.lines] != list(range(len(lines))):
        raise ValueError("the blocks must hold each line once")
    return ReadPage(**{**fields, "lines": lines, "blocks": blocks})


def _line(fields: dict[str, Any]) -> ReadLine:
    return ReadLine(tuple(ReadWord(**word) for word in fields["words"]), fields["baseline"], fields["polygon"])
