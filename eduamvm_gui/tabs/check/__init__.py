"""The Check tab: the questions that a file raises, beside what is done with each column."""
