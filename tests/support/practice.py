"""Every kind of practice problem whose answer is a number."""

from bayeslab.practice import kinds

MIXES = [mix for name, mix in vars(kinds).items() if name.isupper() and name != "UNKNOWN"]
KINDS = list(dict.fromkeys(kind for mix in MIXES for kind in mix))
