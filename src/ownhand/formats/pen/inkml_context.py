"""InkML contexts, which say what a trace's numbers mean and which brush drew it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ownhand.errors import FileError
from ownhand.formats.pen.inkml_trace import values_of
from ownhand.ink import Array

if TYPE_CHECKING:
    from ownhand.formats.xml import Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}
_PARTS = ("inkSource", "traceFormat", "canvasTransform", "brush")  # of a context; a later one overrides an earlier
_IDENTITY = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))


def id_of(element: Element) -> str | None:
    """The standard `xml:id`, or the plain `id` that many datasets have."""
    return element.get(XML_ID) or element.get("id")


def reference(element: Element, attribute: str) -> str:
    """The id that an attribute such as `contextRef` points to, or an empty string."""
    return element.get(attribute, "").strip().removeprefix("#")


@dataclass(frozen=True)
class _Channel:
    index: int  # among the values of a point
    sign: int = 1
    millimetres: float = 1  # in the channel's unit; 1 if that is no length


@dataclass(frozen=True)
class _Resolution:
    step: float  # what a value of 1 stands for
    millimetres: float | None  # in the unit of `step`; None if it is the channel's unit


@dataclass(frozen=True)
class Context:
    """The defaults are those of InkML's default context. Pairs are for X and Y."""

    channels: tuple[_Channel, ...] = (_Channel(0), _Channel(1))
    resolutions: tuple[_Resolution, ...] = (_Resolution(1, None),) * 2
    tip_switch: int | None = None  # the index of the channel that says whether the pen touches
    force: int | None = None  # the index of the channel of pressure
    matrix: tuple[tuple[float, ...], ...] = _IDENTITY  # onto the canvas
    highlighter: bool | None = None  # None until a brush is named

    @np.errstate(all="ignore")  # an absurd number becomes infinite, and is refused as that
    def points(self, text: str) -> Array:
        """A trace's x and y, in millimetres if the units are known, and its pressure. An unknown value is NaN."""
        values = values_of(text, [channel.index for channel in self.channels], self.force)
        pressure = np.full(len(values), np.nan) if self.force is None else values[:, 2]
        return np.c_[self.on_canvas(values[:, :2]), pressure]

    def on_canvas(self, values: Array) -> Array:
        steps, units = [], []
        for channel, resolution in zip(self.channels, self.resolutions):
            steps.append(channel.sign * resolution.step)
            units.append(resolution.millimetres or channel.millimetres)
        if self.matrix == _IDENTITY:
            return values * steps * units
        matrix = np.array(self.matrix)
        return (values * steps * units) @ matrix[:, :2].T + matrix[:, 2] * units


class Contexts:
    """Resolves the contexts of one `ink` element. Bad numbers raise ValueError, and circles RecursionError."""

    def __init__(self, root: Element) -> None:
        self._named = {(element.tag, id_of(element)): element for element in root.iter("context", "mapping", *_PARTS)}
        self._resolved: dict[Element, Context] = {}
        # Many datasets put a traceFormat directly under `ink`, and mean it as the default.
        bare_format = root.find("traceFormat")
        self.default = Context() if bare_format is None else _with_format(Context(), bare_format)

    def after(self, element: Element, current: Context) -> Context:
        """The current context once `element` has been met among the traces. Most elements change nothing."""
        if element.tag == "context":
            self._resolved[element] = self._derived(element, current)
            return self._resolved[element]
        return self._with_part(current, element)

    def of(self, element: Element, enclosing: Context) -> Context:
        """The context of a trace or a group."""
        context = self._referred(element, enclosing)
        if context.highlighter is None and enclosing.highlighter:
            context = replace(context, highlighter=True)
        return self._with_referred_part(context, element, "brush")

    def _referred(self, element: Element, otherwise: Context) -> Context:
        """The context that the element's `contextRef` names."""
        name = reference(element, "contextRef")
        target = self._named.get(("context", name))
        if target is None:
            return Context() if name == "DefaultContext" else otherwise
        if target not in self._resolved:
            self._resolved[target] = self._derived(target, self.default)
        return self._resolved[target]

    def _derived(self, element: Element, base: Context) -> Context:
        """What a `context` element stands for, given the context that it inherits from if it names none."""
        context = self._referred(element, base)
        for tag in _PARTS:
            context = self._with_referred_part(context, element, tag)
            for child in element.iterchildren(tag):
                context = self._with_part(context, child)
        return context

    def _with_referred_part(self, context: Context, element: Element, tag: str) -> Context:
        name = reference(element, f"{tag}Ref")
        if (target := self._named.get((tag, name))) is not None:
            return self._with_part(context, target)
        if name == "DefaultTraceFormat":
            return Context(matrix=context.matrix, highlighter=context.highlighter)
        if name == "DefaultBrush":
            return replace(context, highlighter=False)
        return context

    def _with_part(self, context: Context, part: Element) -> Context:
        if part.tag == "inkSource":
            context = self._with_referred_part(context, part, "traceFormat")
            for trace_format in part.iterchildren("traceFormat"):
                context = _with_format(context, trace_format)
            return replace(context, resolutions=(_resolution(part, "X"), _resolution(part, "Y")))
        if part.tag == "traceFormat":
            return _with_format(context, part)
        if part.tag == "canvasTransform":
            return replace(context, matrix=self._matrix(part))
        if part.tag == "brush":
            return replace(context, highlighter=_is_highlighter(self._brush_properties(part)))
        return context

    def _brush_properties(self, brush: Element) -> dict[str, str]:
        parent = self._named.get(("brush", reference(brush, "brushRef")))
        inherited = {} if parent is None else self._brush_properties(parent)
        return inherited | {entry.get("name"): entry.get("value", "0") for entry in brush.iter("brushProperty")}

    def _matrix(self, transform: Element) -> tuple[tuple[float, ...], ...]:
        """The rows for X and Y of an affine mapping. Any other mapping is taken as the identity."""
        mapping = transform.find("mapping")
        if mapping is None:
            return _IDENTITY
        mapping = self._named.get(("mapping", reference(mapping, "mappingRef")), mapping)
        rows = [row.split() for row in mapping.findtext("affine", "").split(",")[:2]]
        if len(rows) < 2 or min(map(len, rows)) < 3:
            return _IDENTITY
        return tuple((float(row[0]), float(row[1]), float(row[-1])) for row in rows)


def _with_format(context: Context, trace_format: Element) -> Context:
    declared = list(trace_format.iter("channel"))  # the regular channels, and then the intermittent ones
    names = [channel.get("name", "").upper() for channel in declared]
    if "X" not in names or "Y" not in names:
        raise FileError("its trace format has no X and Y channels; export the ink again")
    channels = []
    for index in (names.index("X"), names.index("Y")):
        sign = -1 if declared[index].get("orientation") == "-ve" else 1
        channels.append(_Channel(index, sign, _MILLIMETRES.get(declared[index].get("units"), 1)))
    tip_switch, force = (names.index(name) if name in names else None for name in "SF")
    return replace(context, channels=tuple(channels), tip_switch=tip_switch, force=force)


def _resolution(source: Element, channel: str) -> _Resolution:
    """InkML gives it as the size of a step, such as 0.1 mm, or as the steps in a unit, such as 1000 1/cm."""
    entry = source.find(f".//channelProperty[@channel='{channel}'][@name='resolution']")
    if entry is None or not (value := float(entry.get("value", "1"))):
        return _Resolution(1, None)
    units = entry.get("units", "")
    step = value if units in _MILLIMETRES else 1 / value
    return _Resolution(step, _MILLIMETRES.get(units.removeprefix("1/")))


def _is_highlighter(properties: dict[str, str]) -> bool:
    """Office marks one by how it blends, or by a flat and translucent tip."""
    translucent = properties.get("transparency", "0") != "0"
    return properties.get("rasterOp") == "maskPen" or (translucent and properties.get("tip") == "rectangle")
