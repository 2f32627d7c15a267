"""Colour as the eye sees it."""

import numpy as np


def linear(rgb):
    """Light intensities, from sRGB values between 0 and 1."""
    rgb = np.asarray(rgb)
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def contrast(first, second):
    """The WCAG contrast ratio."""
    dark, light = sorted(linear(rgb) @ (0.2126, 0.7152, 0.0722) for rgb in (first, second))
    return (light + 0.05) / (dark + 0.05)
