"""Made-up application forms whose blanks mislead, under headings in several languages or none."""

import numpy as np
import pandas as pd
from msgspec import structs

from eduamvm_core.settings import Settings
from tests.core.tables import filled

# The headings of the columns that every form has, a stem for its own ones, and the words for yes and no.
LANGUAGES = {
    "Portuguese": (["Média", "Prova", "Renda", "Irmãos"], "Pergunta", ("Sim", "Não")),
    "Turkish": (["Ortalama", "Sınav", "Gelir", "Kardeş"], "Soru", ("Evet", "Hayır")),
    "numbered": (["Q1", "Q2", "Q3", "Q4"], "Q", ("1", "2")),
    "none": ([0, 1, 2, 3], None, ("A", "B")),
}


class Form:
    """An average mark with honest gaps, a test, an income and a count of siblings; and whatever a test adds."""

    def __init__(self, language="Turkish", rows=140, seed=0):
        self.rows, self.random = rows, np.random.default_rng([seed, rows])
        headings, self._stem, (self.yes, self.no) = LANGUAGES[language]
        self.ability = self.random.normal(size=rows)
        self.mark, self.test, self.income, self.siblings = headings
        self.table = pd.DataFrame(
            {
                self.mark: self.gappy((7 + 0.8 * self.ability + self.noise(0.4)).round(2)),
                self.test: (500 + 70 * self.ability + self.noise(40)).round(),
                self.income: np.round(60 * np.exp(self.noise(0.5))) * 50,
                self.siblings: self.random.binomial(6, 0.35, rows).astype(float),
            }
        )

    def noise(self, size):
        return self.random.normal(0, size, self.rows)

    def some(self, share):
        """Exactly that share of the rows, at random."""
        return self.random.permutation(self.rows) < round(share * self.rows)

    def pick(self, *answers, chances=None):
        return pd.Series(self.random.choice(np.array(answers, object), self.rows, p=chances)).infer_objects()

    def gappy(self, cells, share=0.1):
        return pd.Series(cells).mask(self.some(share))

    def add(self, cells, where=None):
        """Returns the new column's heading, which says nothing."""
        place = self.table.shape[1]
        name = place if self._stem is None else f"{self._stem}{place + 1}"
        self.table[name] = pd.Series(cells) if where is None else pd.Series(cells).where(where)
        return name

    def filled(self, settings=None, **general):
        return filled(self.table, settings or Settings(**{"method": "regression", **general}))


def answered(done, option, settings=None):
    """The settings after the user has chosen an option."""
    settings = settings or Settings(method="regression")
    settings = structs.replace(settings, **option.general)
    for j, changes in option.columns.items():
        settings = settings.with_column(done.profile.columns[j].name, **changes)
    return settings


def asked_about(done, name):
    return [question for question in done.profile.questions if done.index(name) in question.columns]
