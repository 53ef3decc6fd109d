"""Papers give a formula in words, and keep its meaning."""

import pytest

from eduamvm_core.reports.formula_words import formula_in_words


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("[a]/([b]+1)", "“A” ÷ (“B” + 1)"),
        ("[a]-([b]-1)-2*[b]", "“A” − (“B” − 1) − 2 × “B”"),
        (
            'OR(INCLUDES([a],"KIP"),AND([b]<=4000000,[b]/2<>0.5))',
            "“A” includes “KIP”, or (“B” is at most 4,000,000, and “B” ÷ 2 is not 0.5)",
        ),
        ("IF([a]>=80%,1,0)*2", "(1 if “A” is at least 80%, and otherwise 0) × 2"),
        ("AND([a]>=2024,[b]<0.00001)", "“A” is at least 2024, and “B” is below 0.00001"),
        ("ROUND(MAX([a],[b]+1),2)", "ROUND(MAX(“A”; “B” + 1); 2)"),
    ],
)
def test_a_formula_reads_as_a_clause(formula, words):
    assert formula_in_words(formula, str.upper) == words
