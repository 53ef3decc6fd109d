"""Results as matplotlib figures. Nothing here uses pyplot, so nothing depends on a window."""
