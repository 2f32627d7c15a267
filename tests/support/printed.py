"""Numbers as prose prints them."""

from decimal import Decimal
from fractions import Fraction


def is_printed_as(value, text):
    """Whether `text`, such as "1,250" or "16.7%", is `value` rounded to the digits it shows."""
    printed = Decimal(text.removesuffix("%").replace("{,}", "").replace(",", "").replace("−", "-"))
    scale = 100 if text.endswith("%") else 1
    last_place = Fraction(10) ** printed.as_tuple().exponent
    return abs(Fraction(float(value)) * scale - Fraction(printed)) <= last_place / 2
