"""The Qt-free core of EDU-AMVM: file -> table -> profile -> plan -> fills -> file."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eduamvm_core.estimator import AdaptiveImputer

__all__ = ["AdaptiveImputer"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    # On first use: the window imports this package, and must not wait for pandas and scikit-learn.
    if name != "AdaptiveImputer":
        raise AttributeError(name)
    from eduamvm_core.estimator import AdaptiveImputer

    return AdaptiveImputer
