"""Numbers as a problem prints them."""

from decimal import Decimal


def number(value: float) -> str:
    """Whole numbers in full; others to five figures, enough to carry into the next step."""
    whole = round(value)
    shown = Decimal(whole if abs(value - whole) < 1e-9 else f"{value:.5g}")
    return f"{shown:,f}".replace("-", "−")


def percent(share: float) -> str:
    return f"{number(100 * share)}%"
