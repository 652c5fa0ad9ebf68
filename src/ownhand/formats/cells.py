"""A spreadsheet's cell as the sheet shows it."""

import locale
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*\]|AM/PM|[dD]+|[mM]+|[yY]+|[hH]+|[sS]+|General|.', re.DOTALL)
_SYSTEM_DATES = {"mm-dd-yy": "", "m/d/yy h:mm": " %H:%M"}  # these two follow the computer's own settings
_FIELDS = {
    "ddd": "%a",
    "dddd": "%A",
    "mmm": "%b",
    "mmmm": "%B",
    "y": "%y",
    "yy": "%y",
    "yyy": "%Y",
    "yyyy": "%Y",
    "am/pm": "%p",
}


def shown(value: object, pattern: str) -> str:
    """`value` in an Excel number format."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in pattern.lower())
    if isinstance(value, date | time):
        return _moment(
            datetime.combine(date(1900, 1, 1), value) if isinstance(value, time) else datetime(*value.timetuple()[:6]),
            pattern,
        )
    return _number(value, pattern) if isinstance(value, int | float) else str(value)


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, then its locale
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*@" else token.strip('"') if token[0] == '"' else token.removeprefix("\\")


def _moment(moment: datetime, pattern: str) -> str:
    if pattern in _SYSTEM_DATES:
        short = (
            moment.strftime("%x")
            if locale.getlocale(locale.LC_TIME)[0] not in (None, "C")
            else moment.date().isoformat()
        )
        return short + moment.strftime(_SYSTEM_DATES[pattern])
    tokens, out = _TOKEN.findall(pattern.split(";")[0]), ""
    units = [token[0].lower() for token in tokens if token[0] in "dDmMyYhHsS"]
    hour, seen = (moment.hour - 1) % 12 + 1 if "AM/PM" in tokens else moment.hour, 0
    for token in tokens:
        code = token.lower()
        minutes = units[seen - 1 : seen] == ["h"] or units[seen + 1 : seen + 2] == ["s"]
        numbers = {"d": moment.day, "m": moment.minute if minutes else moment.month, "h": hour, "s": moment.second}
        seen += code[0] in "dmyhs"
        if code in _FIELDS:
            out += moment.strftime(_FIELDS[code])
        else:
            out += f"{numbers[code[0]]:0{min(len(code), 2)}}" if code[0] in numbers else _literal(token)
    return out


def _number(value: float, pattern: str) -> str:
    sections = pattern.split(";")
    own = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = _TOKEN.findall(sections[own])
    places = [at for at, token in enumerate(tokens) if token in "0#?"]
    if not places or "E" in tokens or "/" in tokens:
        return f"{value:.15g}" if places or "General" in tokens or "@" in tokens else "".join(map(_literal, tokens))
    point = next((at for at in range(places[0], places[-1]) if tokens[at] == "."), places[-1] + 1)
    whole, decimals = [at for at in places if at < point], [tokens[at] for at in places if at > point]
    number = (
        (Decimal(f"{abs(value):.15g}") * (100 if "%" in tokens else 1))
        .scaleb(len(decimals))
        .to_integral_value(ROUND_HALF_UP)
    )
    digits = f"{number:f}".zfill(len(decimals) + max(sum(tokens[at] == "0" for at in whole), 1))
    digits, fraction = digits[: len(digits) - len(decimals)], digits[len(digits) - len(decimals) :]
    out = [
        "" if at in places or (places[0] < at < places[-1] and token in ",.") else _literal(token)
        for at, token in enumerate(tokens)
    ]
    if "," in tokens[places[0] : point]:
        digits = f"{int(digits):,}"
    for at in reversed(whole[1:]):  # from the right, as in a telephone number's 000-0000
        digits, out[at] = digits[:-1], digits[-1:]
    out[places[0]] = digits
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    out[places[-1]] += f".{fraction}" * bool(fraction)
    return "-" * (value < 0 and not own) + "".join(out).strip()
