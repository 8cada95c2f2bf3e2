import pytest

from tests.support.games import FORMATS


@pytest.fixture(params=FORMATS)
def source(request):
    return request.param
