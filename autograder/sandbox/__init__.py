"""Running student code where it can do no harm, and talking to it without trusting it.

`inside` runs in the confined processes. Everything else here runs in the judge, but for
`channel`, `wire`, `names` and `limits`, which both sides use.
"""
