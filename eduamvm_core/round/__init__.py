"""Everything that can be done to a `Round`. The window, the commands and the benchmarks call these and nothing below.

`actions` opens and changes a round, `ranking` ranks it, and `outputs` writes its files, each behind the one `guard`.
"""
