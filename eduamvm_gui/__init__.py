"""The window of EDU-AMVM. It holds no logic about data: that is in `eduamvm_core`."""
