"""The course's one palette.

Orange is always the hypothesis and blue its opposite: a pair that every common kind of colour
blindness can tell apart. A solid colour means that the evidence was seen, a tint that it was not.
The solid colours, INK and MUTED are dark enough to be read as text on PAPER.
"""

ORANGE = "#c45100"
ORANGE_TINT = "#f4bd94"
BLUE = "#0072b2"
BLUE_TINT = "#b5d7ec"

INK = "#1f2429"
MUTED = "#58616a"
RULE = "#b4bbc2"
WASH = "#eceef1"
PAPER = "#ffffff"

COLOURS = (PAPER, INK, MUTED, ORANGE, BLUE, ORANGE_TINT, BLUE_TINT, RULE, WASH)
