"""What the launcher and the dashboard must agree on."""

import ipaddress
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from stylo_core.errors import StyloError

LAUNCH = "STYLO_LAUNCH"
"""The environment variable that carries the corpora named at launch, as JSON."""
PASSPHRASE = "STYLO_PASSPHRASE"
"""The name of the passphrase, as an environment variable and as a Streamlit secret."""
NEEDS_PASSPHRASE = "Your own folders are not served beyond this machine without a passphrase; set STYLO_PASSPHRASE."
BROKEN_SECRETS = (
    "The app is closed, because its secrets.toml cannot be read as it stands. Whoever runs it should save that file "
    'as UTF-8, with a first line like STYLO_PASSPHRASE = "four unrelated words", quotation marks included.'
)


def is_loopback(host: str | None) -> bool:
    """Whether a host name or an IP address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def whole_number(variable: str, default: int) -> int:
    """A positive whole number from an environment variable, or `default` if that is not set."""
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal() or int(given) == 0:
        raise StyloError(f"{variable} is {given!r}; set it to a whole number above 0.")
    return int(given)


def read_secrets(paths: Iterable[Path]) -> dict[str, object]:
    """The entries of those TOML files that exist. A later file overrides an earlier one.

    Raises
    ------
    StyloError
        If one cannot be read. It may hold a passphrase, so to go on without it would open the app.
    """
    secrets: dict[str, object] = {}
    for path in paths:
        try:
            secrets |= tomllib.loads(path.read_text("utf-8"))
        except FileNotFoundError, NotADirectoryError:
            continue
        except (OSError, ValueError) as error:
            raise StyloError(BROKEN_SECRETS) from error
    return secrets


def passphrase_in(secrets: Mapping[str, object]) -> str:
    """The passphrase, from the environment or else from Streamlit's secrets. It is empty if there is none.

    Raises
    ------
    StyloError
        If the secrets mean to give one but do not: it is blank, in other letter case, or under a [heading].
    """
    secret = secrets.get(PASSPHRASE)
    is_usable = type(secret) in (str, int, float) and str(secret).strip()
    if not is_usable and _mentions_passphrase(secrets):
        raise StyloError(BROKEN_SECRETS)
    return os.environ.get(PASSPHRASE) or (str(secret) if is_usable else "")


def _mentions_passphrase(secrets: Mapping[str, object]) -> bool:
    return any(
        name.upper() == PASSPHRASE or (isinstance(value, Mapping) and _mentions_passphrase(value))
        for name, value in secrets.items()
    )
