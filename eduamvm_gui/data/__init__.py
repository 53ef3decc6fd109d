"""The Data menu: further files, and columns that are worked out from others."""
