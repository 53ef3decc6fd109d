"""Checks of the finished downloads. `program` holds those that all systems share."""
