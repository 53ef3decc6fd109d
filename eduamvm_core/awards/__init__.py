"""From fills to a decision about people: who gets a place, whose place rests on an estimate, and whom to ask.

pool (plausible values, drawn once) + rules (the policy, read against the table) -> simulation -> ranking -> verify.
"""
