"""Reports on paper: a round -> committee or applicant (blocks) -> typesetting (PDF).

Only `writing` is light enough for the window to import.
"""
