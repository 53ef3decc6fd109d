"""What a study's measures and models are called, in tables and charts alike."""

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.study.models import MODELS, Measure
from eduamvm_core.study.result import Context

MEASURE_NAMES = {
    Measure.RMSE: msg("RMSE"),
    Measure.UNCERTAINTY: msg("Uncertainty"),
    Measure.ACCURACY: msg("Accuracy"),
    Measure.F1: msg("F1"),
    Measure.ENTROPY: msg("Entropy"),
}


def model_name(context: Context) -> str:
    """Name a context's model, and say whether it had all the columns or the best."""
    model = MODELS[context.model].label
    return (
        tr("{model}, four best columns", model=model) if context.selected else tr("{model}, all columns", model=model)
    )
