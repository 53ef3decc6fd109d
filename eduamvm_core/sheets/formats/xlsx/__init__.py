"""Excel workbooks, xlsx and xlsm, read and edited as the XML that they are."""
