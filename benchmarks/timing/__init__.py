"""The cases that speed.py times. Each imports its own libraries, so that no others count in its memory."""
