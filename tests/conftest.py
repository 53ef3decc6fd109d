import os

import pytest
from hypothesis import settings

from eduamvm_core.base.languages import ENGLISH
from eduamvm_core.base.messages import speak
from eduamvm_core.imputation.columnwise import one_blas_thread

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["EDUAMVM_LANGUAGE"] = "en"  # whatever the machine's, and in the programs that tests start

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _one_blas_thread():
    """As in the program. Tests that call a method directly would otherwise crawl on a busy machine."""
    with one_blas_thread():
        yield


@pytest.fixture(autouse=True)
def _english_afterwards():
    yield
    speak(ENGLISH)
