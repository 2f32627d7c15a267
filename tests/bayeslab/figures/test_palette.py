from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from bayeslab.figures import palette
from tests.support.colour import linear

# Viénot, Brettel and Mollon's (1999) projections of linear RGB on to what a dichromat sees.
DICHROMATS = {
    "protanopia": [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.004, -0.004, 1]],
    "deuteranopia": [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
}


@pytest.mark.parametrize("vision", DICHROMATS)
def test_the_four_outcomes_differ_without_red_green_vision(vision):
    colours = palette.ORANGE, palette.ORANGE_TINT, palette.BLUE, palette.BLUE_TINT
    seen = [np.clip(DICHROMATS[vision] @ linear(to_rgb(c)), 0, 1) ** (1 / 2.2) for c in colours]
    assert min(np.linalg.norm(first - second) for first, second in combinations(seen, 2)) > 0.25
