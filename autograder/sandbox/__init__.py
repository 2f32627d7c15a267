"""Running student code where it can do no harm, and talking to it without trusting it.

`inside` runs in the confined processes, `outside` in the judge, and the rest in both.
"""
