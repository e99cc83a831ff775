"""Choose the zero and the unit in which to draw a column, and label its axis."""

import calendar
import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction

import numpy as np
from matplotlib import dates, ticker

from helpers.figures import Axis
from helpers.fitting.design.features import Feature
from helpers.fitting.table import printable
from helpers.inputs.columns import DURATIONS, NUMBERS, ZONED_DATES, Array, Column, NumberTable
from helpers.language import ENGLISH, N_, _, current

SECONDS_IN = {
    "nanosecond": Fraction(1, 10**9),
    "microsecond": Fraction(1, 10**6),
    "millisecond": Fraction(1, 10**3),
    "second": Fraction(1),
    "minute": Fraction(60),
    "hour": Fraction(3600),
    "day": Fraction(86_400),
    "year": Fraction(31_557_600),  # 365.25 days
}
# Each unit as it follows a number, and as it follows a slope.
UNIT_NAMES = {
    "nanosecond": (N_("nanoseconds"), N_("per nanosecond")),
    "microsecond": (N_("microseconds"), N_("per microsecond")),
    "millisecond": (N_("milliseconds"), N_("per millisecond")),
    "second": (N_("seconds"), N_("per second")),
    "minute": (N_("minutes"), N_("per minute")),
    "hour": (N_("hours"), N_("per hour")),
    "day": (N_("days"), N_("per day")),
    "year": (N_("years"), N_("per year")),
}
LONGEST_NAME = 28


@dataclass(frozen=True)
class Ruler:
    """A column as it is drawn: `values` count units from `zero`."""

    column: Column
    values: Array
    zero: Fraction
    unit: str
    levels: tuple[object, ...] = ()  # the categories that 0 and 1 stand for

    @classmethod
    def of(cls, table: NumberTable, source: Feature | None = None) -> "Ruler":
        """Times get a unit that suits their span. Numbers keep their zero, unless it is far off."""
        column, values = table.columns[0], table.values[:, 0]
        if source and source.has_baseline:
            return cls(
                column._replace(name=source.column.name), values, Fraction(0), "", source.levels
            )
        span = float(np.ptp(values))
        unit = ""
        if column.kind != NUMBERS:
            fitting = [name for name, size in SECONDS_IN.items() if 3 * size <= span]
            unit = fitting[-1] if fitting else "nanosecond"
        size = SECONDS_IN.get(unit, Fraction(1))
        least = column.origin + Fraction(values.min())
        zero = Fraction(0)
        if span and (abs(least) > 1000 * span or column.kind not in (NUMBERS, DURATIONS)):
            zero = _round(least, 10 * span, _larger_unit(size) if unit else None)
        return cls(column, (values + float(column.origin - zero)) / float(size), zero, unit)

    @property
    def unit_size(self) -> float:
        return float(SECONDS_IN.get(self.unit, 1))

    @property
    def units(self) -> str:
        return self.unit and _(UNIT_NAMES[self.unit][0])

    @property
    def per_unit(self) -> str:
        return self.unit and _(UNIT_NAMES[self.unit][1])

    @property
    def is_calendar(self) -> bool:
        return self.column.kind not in (NUMBERS, DURATIONS)

    def near(self, value: float, within: float) -> float:
        """A round position close to `value`."""
        finest = min(within * self.unit_size, float(SECONDS_IN["day"]))
        steps = [size for size in SECONDS_IN.values() if size <= finest]
        step = steps[-1] / SECONDS_IN[self.unit] if self.is_calendar and steps else None
        return float(_round(Fraction(value), within, step))

    def text(self, value: float) -> str:
        """A position, in the column's own terms."""
        if self.is_calendar:
            nanoseconds = round((self.zero + Fraction(value * self.unit_size)) * 10**9)
            seconds, rest = divmod(nanoseconds, 10**9)
            if self.unit_size >= 1:
                seconds, rest = round(Fraction(nanoseconds, 10**9)), 0
            text = str(np.datetime64(seconds, "s")).replace("T", " ")
            text = f"{text}.{rest:09}".rstrip("0") if rest else text.removesuffix(" 00:00:00")
            return text + self._zone
        number = self.zero / SECONDS_IN.get(self.unit, 1) + Fraction(f"{value:.12g}")
        is_whole = number.denominator == 1 and abs(number) < 1e21
        text = f"{number.numerator:,}" if is_whole else f"{float(number):,.15g}"
        return _tidy(text) + (f" {self.units}" if self.unit else "")

    def axis(self) -> Axis:
        """An axis that holds every value, with a little room at each end."""
        margin = 0.05 * (np.ptp(self.values) or abs(self.values[0]) or 1)
        low, high = self.values.min() - margin, self.values.max() + margin
        name = short(self.column.name, LONGEST_NAME)
        if self.levels:
            ticks = {float(k): f"{k}: {short(level, 10)}" for k, level in enumerate(self.levels)}
            return Axis(name, -0.3, 1.3, ticks=ticks)
        if self.is_calendar and self.unit_size >= 60:
            return self._calendar_axis(name, low, high)
        if self.unit and self.zero:
            title = _("{name} ({units} from {zero})")
        elif self.unit:
            title = _("{name} ({units})")
        else:
            title = _("{name}, measured from {zero}") if self.zero else "{name}"
        name = title.format(name=name, units=self.units, zero=self.zero and self.text(0))
        positions = ticker.MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3).tick_values(low, high)
        ticks = {at: _tidy(f"{at:z,.6g}") for at in positions if low <= at <= high}
        return Axis(name, low, high, ticks=ticks)

    @property
    def _zone(self) -> str:
        return " UTC" if self.column.kind == ZONED_DATES else ""

    def _calendar_axis(self, name: str, low: float, high: float) -> Axis:
        zero = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=float(self.zero))
        first, last = (zero + timedelta(seconds=end * self.unit_size) for end in (low, high))
        locator = dates.AutoDateLocator(UTC, minticks=2, maxticks=6)
        days = locator.tick_values(first, last)
        positions = (days - dates.date2num(zero)) * 86_400 / self.unit_size
        inside = (low <= positions) & (positions <= high)
        formatter = dates.ConciseDateFormatter(locator, UTC)
        texts = map(_with_local_months, formatter.format_ticks(days[inside]))
        ticks = dict(zip(positions[inside], texts, strict=True))
        context = (_with_local_months(formatter.get_offset()) + self._zone).strip()
        return Axis(f"{name} ({context})" if context else name, low, high, ticks=ticks)


def _with_local_months(date: str) -> str:
    """Matplotlib's months are English. Beside a day or a year, a month's number will do."""
    if current() == ENGLISH:
        return date
    from babel.dates import get_month_names

    for month, name in get_month_names("abbreviated", "stand-alone", current()).items():
        english = calendar.month_abbr[month]
        date = name if date == english else date.replace(english, f"{month:02}")
    return date


def short(name: object, longest: int) -> str:
    """A name that fits on an axis."""
    text = printable(str(name))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _tidy(number: str) -> str:
    """True minus signs, and no comma in what may be a year."""
    if re.fullmatch(r"-?\d,\d{3}(\.\d+)?", number):
        number = number.replace(",", "")
    return re.sub(r"e\+?(-?)0?", r"e\1", number).replace("-", "−")


def _larger_unit(size: Fraction) -> Fraction:
    """The next unit up, but at most a day, since a year is not a whole number of days."""
    return min([SECONDS_IN["day"], *(other for other in SECONDS_IN.values() if other > size)])


def _round(value: Fraction, within: float, step: Fraction | None) -> Fraction:
    """The nearest multiple of `step`, or else of the largest power of ten up to `within`."""
    step = step or Fraction(10) ** math.floor(math.log10(within))
    return round(value / step) * step
