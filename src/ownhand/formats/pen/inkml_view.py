"""InkML's `traceView`, which shows all or part of the traces that it refers to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from ownhand.formats.limits import MOST_POINTS, at_most
from ownhand.formats.pen.inkml_context import id_of, reference

if TYPE_CHECKING:
    from ownhand.formats.xml import Element

_TRACE_DATA = ("traceView", "traceGroup", "trace")  # where ids clash, as they do in some datasets, the last wins


@dataclass(frozen=True)
class Span:
    """Some of the points of a trace, by index."""

    trace: Element
    points: range


_Selection: TypeAlias = "Span | list[_Selection]"  # nested as the groups are


class Views:
    """Resolves the views of one `ink` element. Bad ranges raise ValueError, and circles RecursionError."""

    def __init__(self, root: Element) -> None:
        self._named = {id_of(element): element for tag in _TRACE_DATA for element in root.iter(tag)}
        self._lengths = {trace: (trace.text or "").count(",") + 1 for trace in root.iter("trace")}
        self._work = 0

    def spans(self, view: Element) -> Iterator[Span]:
        """What `view` shows, in order."""
        return _flattened(self._selection(view))

    def _selection(self, element: Element) -> _Selection:
        self._work += 1  # views of views can multiply without end
        at_most(self._work, MOST_POINTS, "views of traces")
        if element.tag == "trace":
            return Span(element, range(self._lengths[element]))
        target = self._named.get(reference(element, "traceDataRef"))
        if target is None:
            return [self._selection(child) for child in element.iterchildren(*_TRACE_DATA)]
        return _between(self._selection(target), _indices(element.get("from")), _indices(element.get("to")))


def _indices(text: str | None) -> list[int]:
    """`2:5` is the fifth point or member of the second member. They count from 1."""
    indices = [int(index) for index in text.split(":")] if text else []
    if min(indices, default=1) < 1:
        raise ValueError(text)
    return indices


def _between(selection: _Selection, first: list[int], last: list[int]) -> _Selection:
    """From `first` to `last`, both included. Where either is empty, that end is kept whole."""
    wanted = slice(first[0] - 1 if first else None, last[0] if last else None)
    if isinstance(selection, Span):
        return Span(selection.trace, selection.points[wanted])
    members = selection[wanted]
    # The end is cut first, so that the indices of the start still hold when both are in one member.
    if members and len(last) > 1 and last[0] <= len(selection):
        members[-1] = _between(members[-1], [], last[1:])
    if members and len(first) > 1:
        members[0] = _between(members[0], first[1:], [])
    return members


def _flattened(selection: _Selection) -> Iterator[Span]:
    if isinstance(selection, Span):
        yield selection
    else:
        for member in selection:
            yield from _flattened(member)
