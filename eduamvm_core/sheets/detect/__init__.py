"""Find the table among whatever else a sheet holds. In doubt, a row is an applicant."""
