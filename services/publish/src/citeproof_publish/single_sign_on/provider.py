"""The exchange with the provider: the authorization code flow with PKCE. Authlib validates the ID token."""

import hashlib
import hmac
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth, StarletteOAuth2App
from joserfc.errors import JoseError

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.single_sign_on.settings import OidcSettings
from citeproof_runtime import telemetry
from citeproof_runtime.failures import redacted

_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Attempt:
    """One browser's sign-in. Its values all derive from a secret in a cookie, so any replica can finish it."""

    secret: str
    redirect_uri: str

    def value(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), hashlib.sha256).hexdigest()


@dataclass(frozen=True)
class Identity:
    """A person whom the provider vouches for. `subject` is its own id of them, which outlasts a change of name."""

    subject: str
    user_id: str
    groups: tuple[str, ...]


class Provider:
    def __init__(self, settings: OidcSettings) -> None:
        self._settings = settings
        scopes = dict.fromkeys(["openid", *settings.oidc_scopes.replace(",", " ").split()])
        self._client: StarletteOAuth2App = OAuth().register(
            "provider",
            server_metadata_url=f"{(settings.oidc_issuer or '').rstrip('/')}/.well-known/openid-configuration",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret and settings.oidc_client_secret.get_secret_value(),
            client_kwargs={"scope": " ".join(scopes), "code_challenge_method": "S256", "timeout": _TIMEOUT_SECONDS},
        )

    async def authorization_url(self, attempt: Attempt) -> str:
        """Return the provider's page at which the person signs in."""
        values = {purpose: attempt.value(purpose) for purpose in ("state", "nonce", "code_verifier")}
        with _provider_errors():
            return str((await self._client.create_authorization_url(attempt.redirect_uri, **values))["url"])

    async def identify(self, attempt: Attempt, code: str) -> Identity:
        """Exchange the code that the browser brought back for the person's identity."""
        named = self._settings.oidc_user_claim, self._settings.oidc_groups_claim
        with _provider_errors():
            token = await self._client.fetch_access_token(
                attempt.redirect_uri, code=code, code_verifier=attempt.value("code_verifier")
            )
            if not (claims := await self._client.parse_id_token(token, attempt.value("nonce"))):
                raise CiteproofError(Code.FORBIDDEN, "the provider sent no ID token")
            # A provider may keep these out of the ID token.
            if any(_claim(claims, name) is None for name in named) and self._client.server_metadata.get(
                "userinfo_endpoint"
            ):
                token["userinfo"] = claims
                return identity_from({**await self._client.userinfo(token=token), **claims}, self._settings)
        return identity_from(claims, self._settings)


def identity_from(claims: Mapping[str, Any], settings: OidcSettings) -> Identity:
    name, groups = _claim(claims, settings.oidc_user_claim), _claim(claims, settings.oidc_groups_claim)
    if not (name and isinstance(name, str)):
        message = f"the provider sent no claim “{settings.oidc_user_claim}”; see CITEPROOF_OIDC_USER_CLAIM"
        raise CiteproofError(Code.FORBIDDEN, message)
    if settings.oidc_user_claim == "email":
        if str(claims.get("email_verified")).lower() == "false":
            raise CiteproofError(Code.FORBIDDEN, "the provider has not verified your email address")
        name = name.lower()
    listed = groups if isinstance(groups, list) else [groups]
    return Identity(f"{claims['iss']} {claims['sub']}", name, tuple(each for each in listed if isinstance(each, str)))


def _claim(claims: object, name: str) -> object:
    """Return a claim, or None. A name with dots is a path, unless a claim has that very name, as a URL may."""
    if not isinstance(claims, Mapping):
        return None
    first, dot, rest = name.partition(".")
    return _claim(claims.get(first), rest) if dot and name not in claims else claims.get(name)


@contextmanager
def _provider_errors() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, JoseError) as error:
        telemetry.log.warning("single sign-on refused", cause=redacted(error))
        if error.error in ("invalid_client", "unauthorized_client"):
            message = "the provider does not accept CITEPROOF_OIDC_CLIENT_ID with CITEPROOF_OIDC_CLIENT_SECRET"
            raise CiteproofError(Code.FORBIDDEN, message) from None
        raise CiteproofError(Code.FORBIDDEN, f"the provider's answer was not accepted: {redacted(error)}") from None
    except (httpx2.HTTPError, ValueError) as error:
        telemetry.log.warning("the sign-on provider cannot be used", cause=redacted(error))
        message = f"the provider at CITEPROOF_OIDC_ISSUER cannot be reached or read ({type(error).__name__})"
        raise CiteproofError(Code.FORBIDDEN, message) from None
