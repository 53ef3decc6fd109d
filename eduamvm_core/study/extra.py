"""The libraries of the `study` extra. They are large, so they are optional and load only on use."""

from importlib.util import find_spec

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import listing, msg
from eduamvm_core.study.design import StudyDesign


def require_libraries(design: StudyDesign) -> None:
    """Raise a `UserError` that says what to install, if the design needs a missing library."""
    needed = {"catboost": "catboost" in design.models, "boruta": design.feature_selection}
    if missing := [name for name, wanted in needed.items() if wanted and not find_spec(name)]:
        raise UserError(
            msg(
                "The study cannot run without {libraries}. Install with: {command}",
                libraries=listing(missing),
                command='pip install "eduamvm[study]"',
            )
        )
