"""The second layer: choose the method for each column, by rule and then by test."""
