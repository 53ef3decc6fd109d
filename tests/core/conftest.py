import pytest

from tests.core.forms import Form

TWINS = [("Portuguese", 40), ("Turkish", 140), ("numbered", 600), ("none", 5000)]


@pytest.fixture(params=TWINS, ids=lambda twin: f"{twin[0]}-{twin[1]}")
def form(request):
    """The same form under other headings, with other values and sizes."""
    return Form(*request.param)
