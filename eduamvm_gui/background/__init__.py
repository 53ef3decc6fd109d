"""Work in other processes, so that the window never waits for it."""
