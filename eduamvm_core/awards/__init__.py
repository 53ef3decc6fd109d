"""From fills to a decision about people: who gets a place, whose place rests on an estimate, and whom to ask.

draws (plausible values, drawn once) + scoring (the policy, read against the table)
-> for each of the funds: scores -> allocation -> ranking, with the outcome at the deadline beside it -> verify.
"""
