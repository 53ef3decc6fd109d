"""From fills to a decision about people: who gets a place, whose place rests on an estimate, and whom to ask.

pool (plausible values, drawn once) + rubric (the policy, read against the table) -> contest -> ranking -> verify.
"""
