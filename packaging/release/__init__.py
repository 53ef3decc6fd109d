"""Building and checking the installers. Outside `icons`, it needs only the standard library."""
