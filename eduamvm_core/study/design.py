"""What a study is asked to do. The defaults are the paper's procedure."""

from dataclasses import dataclass

from eduamvm_core.settings import Strategy

LEVELS = (0.1, 0.2, 0.3, 0.4, 0.5)  # the shares of training cells that are hidden
TRAINING_SHARE = 0.7
MOST_ROWS = 2000  # unless the user says otherwise, since a Gaussian process takes cubic time
SELECTED = 4  # features that Boruta keeps
PAPER_METHODS = ("mean", "median", "knn", "mice-knn", "mf", "svd", "gain", "miwae")


@dataclass(frozen=True)
class StudyDesign:
    """The seeds, methods and models of a study."""

    seeds: int = 16
    methods: tuple[str, ...] = (Strategy.TESTED, Strategy.PUBLISHED, *PAPER_METHODS)
    models: tuple[str, ...] = ("catboost", "gp")
    feature_selection: bool = True  # whether to do it all again on Boruta's features

    def selects_among(self, features: int) -> bool:
        """Whether a table with so many features is also studied on Boruta's choice of them."""
        return self.feature_selection and features > SELECTED
