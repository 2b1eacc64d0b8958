"""Keeping the passwords and tokens in URLs out of what is printed."""

import re
from urllib.parse import unquote

# The first form is a password with a bare slash, which git echoes when it refuses it.
_LOGIN = re.compile(r"(\w+://)([^\s/:@]*:(?!\d+/)[^\s/@]*/\S*|[^\s/]*)@")
_QUERY = re.compile(r"(https?://[^\s?]*)\?[^\s']*")
# Anything shorter would match ordinary words.
_SHORTEST_SECRET = 6


def without_credentials(text: str) -> str:
    return _QUERY.sub(r"\1", _LOGIN.sub(_public_part, text))


def without_secrets_of(url: str, text: str) -> str:
    """Git and servers also repeat a secret outside of its URL."""
    text = without_credentials(text)
    login = _LOGIN.match(url)
    parts = login[2].split(":", 1) if login else []
    parts += re.findall(r"[?&][^=&]*=([^&]*)", url)
    public = without_credentials(url)
    for secret in sorted({*parts, *map(unquote, parts)}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET and secret not in public:
            text = text.replace(secret, "***")
    return text


def without_password(url: str) -> str:
    return _LOGIN.sub(lambda login: f"{login[1]}{login[2].partition(':')[0]}@", url)


def _public_part(login: re.Match[str]) -> str:
    # With ssh the name says whose memory it is. Elsewhere it is often a token.
    return without_password(login[0]) if login[1] == "ssh://" else login[1]
