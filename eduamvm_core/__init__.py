"""The Qt-free core of EDU-AMVM: file -> table -> profile -> plan -> fills -> file."""

__version__ = "0.1.0"
