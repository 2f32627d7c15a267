"""What a simulated student writes: a verdict, then some of the points that a marker looks for."""

from random import Random

_PLOT = """\
import matplotlib.pyplot as plt
import numpy as np

grid = np.linspace(0, 1, 101)
for k, n in (4, 15), (40, 150):
    weights = {weights}
    plt.plot(grid, weights / weights.sum(), label=f"{{k}} of {{n}}")"""

# For each question that a person marks: a sound opening, a mistaken one, then the further points.
_SENTENCES = {
    "ids_explain": [
        "No. Only about 1% of the alerts are real: $P(\\text{malicious} \\mid \\text{alert}) "
        "\\approx 0.0098$.",
        "Yes. The detector is 99% accurate, so an alert is almost always worth a call.",
        "Attacks are so rare that a small share of the harmless traffic outnumbers them.",
        "The engineers would get **alert fatigue** and start to ignore their phones.",
        "It depends on how busy the network is, and on what a missed attack would cost.",
        "I would put a second check in front of the pager to cut the false positives.",
    ],
    "court_explain": [
        "The prosecutor has swapped the chance of a match and the chance of innocence.",
        "The prosecutor is about right, because the blood type is so rare.",
        "The prior odds are 1 to 200,000 and the likelihood ratio is $10^4$.",
        "About twenty other people would match too, so he is roughly 5% likely to be guilty.",
        "The blood is strong evidence, but it is all that they have.",
        "A witness or a motive would raise the prior a great deal.",
    ],
    "upgrade_explain": [
        "A finds 15 more cases a year, and B removes about 1,600 false alerts.",
        "A is better, because 15 percentage points are more than 8.",
        "With B about one alert in six is real; with A it is still under one in twenty.",
        "Nearly all the patients are well, so the false-alarm rate matters most.",
        "The choice turns on how many false alerts one missed case is worth.",
        "Nurses who are alerted less often may answer faster.",
    ],
    "scanners_explain": [
        "Multiplying is right only if the scanners are independent given the kind of file.",
        "Three scanners are three separate opinions, so the figure seems fair to me.",
        "With the same signatures they will be fooled by the same harmless files.",
        "The same evidence is used three times, so the figure is too high.",
        "If they always agree the ratio is only $0.9 / 0.03 = 30$, which gives about 3%.",
        "I would count how often all three flag a harmless file.",
    ],
    "brochure_explain": [
        "At a prevalence of 1%, only about a fifth of the positives would be cancer.",
        "The claim is fair, as the test is right 96% of the time in both groups.",
        "They tested on their training cases, so the rates will look too good.",
        "Screening finds smaller tumours than a clinic sees.",
        "Many of the measurements overlap, which makes naive Bayes *overconfident*.",
        "I would ask to see a calibration plot for new patients.",
    ],
    "flood_explain": [
        "I take 8%, from the region, since the national rate ignores the flood.",
        "None of this seller's cars was damaged, so my prior is 0 and I would buy.",
        "Four cars are too few to learn from.",
        "My friend would be using the meter twice.",
        "Odds of 8 to 92, times 10, give about 47%, so I would not buy.",
        "Any prior above about 3% gives the same decision.",
    ],
    "plot": [
        _PLOT.format(weights="grid**k * (1 - grid) ** (n - k)"),
        _PLOT.format(weights="grid**k"),
        "plt.xlabel('rate');",
        "plt.ylabel('posterior');",
        "plt.legend();",
        "# With more visitors the curve is narrower.",
    ],
}
_ANY_QUESTION = ["I worked from the prior and the likelihoods.", "I am not sure about this one."]


def answer(grade_id: str, skill: float, random: Random) -> str:
    sound, mistaken, *points = _SENTENCES.get(grade_id, _ANY_QUESTION)
    if random.random() > skill + 0.15:
        return mistaken
    made = [point for point in points if random.random() < skill]
    return f"{sound}\n\n{' '.join(made)}".strip()
