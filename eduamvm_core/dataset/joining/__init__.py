"""Join another file by identifier: who is who, which column is which, and the true values that follow."""
