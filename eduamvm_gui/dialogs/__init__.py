"""Dialogs. Each edits a value and hands it back."""
