"""Typed access to the fields of a record, so that a wrong type is never read as a value."""

from __future__ import annotations

import math
from typing import Any

from .words import printable

# Far beyond any count or time, and far from overflow in a product of a few.
LARGEST, SMALLEST = 1e40, 1e-40


class BadRecord(ValueError):
    pass


class Fields:
    """A JSON object. An absent or null field is an empty text, an empty object or NaN."""

    def __init__(self, values: dict[str, Any], path: str = "") -> None:
        self.values = {key: value for key, value in values.items() if value is not None}
        self.path = path

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def typed(self, key: str, kind: type, name: str) -> Any:  # noqa: ANN401
        value = self.values.get(key, kind())
        if not isinstance(value, kind):
            raise BadRecord(f"{self.path}{key} is not {name}")
        return value

    def part(self, key: str) -> Fields:
        return Fields(self.typed(key, dict, "an object"), f"{self.path}{key}.")

    def parts(self, key: str) -> list[Fields]:
        listed = Fields(
            {str(i): v for i, v in enumerate(self.typed(key, list, "a list"))}, f"{self.path}{key}."
        )
        return [listed.part(place) for place in listed.values]

    def flag(self, key: str) -> bool:
        return bool(self.typed(key, bool, "true or false"))

    def text(self, key: str) -> str:
        return printable(" ".join(str(self.values.get(key, "")).split()))

    def number(self, key: str, default: float = math.nan) -> float:
        return self.checked(key, self.values[key]) if key in self else default

    def numbers(self, key: str) -> list[float]:
        return [self.checked(key, value) for value in self.typed(key, list, "a list")]

    def checked(self, key: str, value: object) -> float:
        if is_number(value) and isinstance(value, (int, float)):
            return float(value)
        raise BadRecord(f"{self.path}{key} is not a count or a time")


def is_number(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return False
    return value == 0 or SMALLEST < value < LARGEST
