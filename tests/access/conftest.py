import pytest

from tests.support.openid_provider import OpenIdProvider


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    with OpenIdProvider(tmp_path_factory.mktemp("provider")) as provider:
        yield provider
