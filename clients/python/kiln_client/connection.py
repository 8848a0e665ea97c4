"""Requests to a daemon's HTTP port, which are tried again while it is away or busy."""

from __future__ import annotations

import http.client
import json
import shutil
import socket
import ssl
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Callable, TypeVar

Result = TypeVar("Result")

# These come from a busy daemon, or from a proxy whose daemon is restarting.
PASSING_STATUSES = 408, 429, 502, 503, 504
SILENCE_SECONDS = 120
RESUMED_ABOVE_BYTES = 1 << 20
NETWORK_ERRORS = urllib.error.URLError, http.client.HTTPException, ConnectionError, socket.timeout, ssl.SSLError


class KilnError(Exception):
    """The daemon refused a request or could not be reached, or files could not be sent or written."""


class UsageError(KilnError):
    """A job was asked for with an option or a value that its kind does not take."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to wherever it leads."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


def _reason_of(error: urllib.error.HTTPError) -> str:
    if "Kiln-Unix-Ms" in error.headers:
        reason = error.read().decode(errors="replace").strip().replace("give --token-file", "KILN_TOKEN_FILE")
        return reason or f"the daemon has nothing at {error.url}; is KILN_URL the bare address of its dashboard?"
    if error.code in (502, 504):
        return f"a proxy cannot reach the daemon (status {error.code})"
    if error.code == 413:
        return "a proxy refused the upload as too large; for nginx, set client_max_body_size 0"
    return f"something other than Kiln answered with status {error.code}"


def _is_tls_fault(cause: object) -> bool:
    """Whether TLS failed for good, as with a wrong certificate, and not because the connection closed."""
    return isinstance(cause, ssl.SSLError) and not isinstance(cause, (ssl.SSLEOFError, ssl.SSLZeroReturnError))


def _explain(cause: object) -> str:
    if isinstance(cause, http.client.BadStatusLine) and not isinstance(cause, ConnectionError):
        return "it does not speak HTTP; give the dashboard's port, and not gRPC's"
    is_untrusted = isinstance(cause, ssl.SSLCertVerificationError)
    return f"{cause}; KILN_TLS_CA names a certificate to trust" if is_untrusted else str(cause)


class Connection:
    def __init__(self, url: str, token: str, ca_file: str | None, patience: float) -> None:
        address = urllib.parse.urlsplit(url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise KilnError("give the address of the daemon's dashboard, such as https://render.example:7481")
        is_local = address.hostname in ("localhost", "127.0.0.1", "::1")
        if token and address.scheme == "http" and not is_local:
            raise KilnError(f"a token is sent only over HTTPS or to this machine, and {url} is neither")
        if not (token.isascii() and token.isprintable()):
            raise KilnError("that is no token; one is a single line that starts with kiln_")
        if ca_file and not Path(ca_file).is_file():
            raise KilnError(f"the certificate to trust, {ca_file}, does not exist")
        self.url = url.rstrip("/")
        self.patience = patience
        self._token = token
        self._opener = urllib.request.build_opener(
            _NoRedirects, urllib.request.ProxyHandler({} if is_local else None),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=ca_file)))

    def call(self, route: str, body: dict[str, Any] | None = None) -> Any:
        """Calls a route of the API. With a body, it is a POST."""
        return self._retry(partial(self._call_once, route, None if body is None else json.dumps(body).encode()))

    def upload(self, file: Path) -> str:
        """Returns the digest of what arrived. If a large file breaks off, it sends only the rest."""
        name, size = uuid.uuid4().hex, file.stat().st_size
        kept = 0

        def kept_bytes() -> int:
            nonlocal kept
            kept = int(self.call(f"uploads/{name}")["kept_bytes"]) if size > RESUMED_ABOVE_BYTES else 0
            return kept

        def send_rest() -> str:
            route = f"blobs?upload={name}&offset={kept}" if size > RESUMED_ABOVE_BYTES else "blobs"
            with file.open("rb") as content:
                content.seek(kept)
                return str(self._call_once(route, content, {"Content-Length": str(size - kept)})["sha256"])

        return self._retry(send_rest, kept_bytes)

    def download(self, path: str, file: Path, size: int) -> None:
        """Writes a new file. If the answer breaks off, it asks for the rest."""
        def append_rest() -> None:
            with file.open("ab") as copy:
                if copy.tell() < size:
                    with self._open(path, {"Range": f"bytes={copy.tell()}-"} if copy.tell() else {}) as response:
                        shutil.copyfileobj(response, copy)
                if copy.tell() < size:
                    raise http.client.HTTPException("a download broke off")

        file.touch()
        self._retry(append_rest, lambda: file.stat().st_size)

    def _retry(self, attempt: Callable[[], Result], progress: Callable[[], int] = lambda: 0) -> Result:
        """Asks for the progress after each failure, and the patience starts afresh if it has grown."""
        deadline, pause, reached = None, 0.1, 0
        while True:
            try:
                return attempt()
            except urllib.error.HTTPError as error:
                reason, is_passing = _reason_of(error), error.code in PASSING_STATUSES
                if error.code == 400 and error.url.endswith("/api/jobs"):
                    raise UsageError(reason) from None
            except NETWORK_ERRORS as error:
                cause = error.reason if isinstance(error, urllib.error.URLError) else error
                reason, is_passing = f"{self.url} cannot be reached: {_explain(cause)}", not _is_tls_fault(cause)
            except json.JSONDecodeError:
                reason, is_passing = f"{self.url} does not answer as a Kiln daemon does", False
            if not is_passing:
                raise KilnError(reason)
            before, reached = reached, progress()
            if deadline is None or reached > before:
                deadline = time.monotonic() + self.patience
            if time.monotonic() >= deadline:
                raise KilnError(reason)
            time.sleep(pause)
            pause = min(2 * pause, 2)

    def _call_once(self, route: str, body: bytes | BinaryIO | None = None,
                   headers: dict[str, str] | None = None) -> Any:
        with self._open(f"api/{route}", {"Content-Type": "application/octet-stream", **(headers or {})}, body) as reply:
            return json.load(reply)

    def _open(self, path: str, headers: dict[str, str], data: bytes | BinaryIO | None = None) -> BinaryIO:
        request = urllib.request.Request(f"{self.url}/{path}", data, headers)
        if self._token:
            request.add_header("Authorization", f"Bearer {self._token}")
        response: BinaryIO = self._opener.open(request, timeout=SILENCE_SECONDS)
        return response
