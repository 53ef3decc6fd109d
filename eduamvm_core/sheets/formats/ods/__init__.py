"""OpenDocument spreadsheets, read and edited as the XML that they are."""
