import pytest

from tests.support.openid_provider import OpenIdProvider


# The provider lets its administrator stay signed in for only ten minutes.
@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with OpenIdProvider(tmp_path_factory.mktemp("provider")) as provider:
        yield provider
