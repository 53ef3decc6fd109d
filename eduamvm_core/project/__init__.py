"""A round in one file: the source, the decisions, the results, and who changed what. Storage only."""
