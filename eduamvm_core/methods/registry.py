"""Every method, by its id. Importing this is cheap: methods load scikit-learn and scipy only when they run."""

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg
from eduamvm_core.methods.averages import Mean, Median
from eduamvm_core.methods.blend import Blend
from eduamvm_core.methods.contract import Method
from eduamvm_core.methods.curve import Curve
from eduamvm_core.methods.forest import Forest
from eduamvm_core.methods.gain import Gain
from eduamvm_core.methods.kmeans import KMeans
from eduamvm_core.methods.knn import Knn
from eduamvm_core.methods.mf import MatrixFactorisation
from eduamvm_core.methods.mice import Mice
from eduamvm_core.methods.mice_knn import MiceKnn
from eduamvm_core.methods.miwae import Miwae
from eduamvm_core.methods.regression import Regression
from eduamvm_core.methods.similar import Similar
from eduamvm_core.methods.svd import IterativeSvd
from eduamvm_core.settings import LEAVE_BLANK, Strategy

_ALL: tuple[type[Method], ...] = (Knn, KMeans, Mice, Mean, Median, Regression, Curve, Forest, Similar, Blend)
_OF_THE_STUDY: tuple[type[Method], ...] = (MiceKnn, MatrixFactorisation, IterativeSvd, Gain, Miwae)
METHODS = {method.id: method for method in (*_ALL, *_OF_THE_STUDY)}

_OTHER_LABELS: dict[str, Message] = {
    LEAVE_BLANK: msg("Leave blank"),
    Strategy.TESTED: msg("Best tested"),
    Strategy.PUBLISHED: msg("Published rules"),
}


def method_by_id(name: str) -> type[Method]:
    """Return the method with this id, or raise a `UserError` that lists them all."""
    if name not in METHODS:
        raise UserError(msg("There is no method “{name}”. The methods are {all}.", name=name, all=listing(METHODS)))
    return METHODS[name]


def label(name: str) -> Message:
    """Return the name that users see for a method, a strategy, or leaving blank."""
    return _OTHER_LABELS.get(name) or method_by_id(name).label
