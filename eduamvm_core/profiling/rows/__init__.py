"""What the rows are: who is repeated, which are misread or no applicants, and what to ask about them."""
