"""Reports on paper: subject (what is reported on) -> committee or applicant (blocks) -> typesetting (PDF).

Only `subject` and `writing` are light enough for the window to import.
"""
