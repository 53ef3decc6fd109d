"""The state of an award round, as one immutable value."""
