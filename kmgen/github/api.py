"""A small client for GitHub's REST API, with retries."""

import http.client
import json
import re
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from email.message import Message
from typing import Any, NamedTuple

_ATTEMPTS = 3
_MAX_WAIT_SECONDS = 60
_TIMEOUT_SECONDS = 30


class ApiError(Exception):
    def __init__(self, status: int, message: str, wait: float | None = None) -> None:
        super().__init__(f"{status}, {message}" if status else message)
        self.status = status
        """0 when there was no usable response."""
        self.wait = wait
        """The seconds to wait, if rate limited."""


class Api(NamedTuple):
    url: str
    token: str

    def send(self, method: str, path: str, body: object = None) -> None:
        self._request(method, self.url + path, body)

    def items(self, path: str) -> Iterator[Any]:
        """Yield the items of a paginated list."""
        url: str | None = f"{self.url}{path}?per_page=100"
        while url:
            page, headers = self._request("GET", url, None)
            if not isinstance(page, list):
                raise ApiError(0, "the response is not a list")
            yield from page
            next_link = re.search(r'<([^>]+)>;\s*rel="next"', headers.get("Link", ""))
            url = next_link[1] if next_link else None
            if url and not url.startswith(f"{self.url}/"):
                raise ApiError(0, "the next page is outside the API")

    def _request(self, method: str, url: str, body: object) -> tuple[Any, Message]:
        for attempt in range(1, _ATTEMPTS):
            try:
                return self._request_once(method, url, body)
            except ApiError as error:
                # Don't retry a POST: it may have succeeded even though the response was lost.
                retryable = method != "POST" and (error.status == 0 or error.status >= 500)
                wait = attempt if error.wait is None and retryable else error.wait
                if wait is None or wait > _MAX_WAIT_SECONDS:
                    raise
                time.sleep(wait)
        return self._request_once(method, url, body)

    def _request_once(self, method: str, url: str, body: object) -> tuple[Any, Message]:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(url, data, method=method)
        request.add_header("Accept", "application/vnd.github+json")
        request.add_header("Content-Type", "application/json")
        request.add_header("User-Agent", "kmgen")
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.loads(response.read() or "null"), response.headers
        except urllib.error.HTTPError as error:
            raise _as_api_error(error) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise ApiError(0, str(error)) from None


def _as_api_error(error: urllib.error.HTTPError) -> ApiError:
    try:
        message = str(json.load(error)["message"])
    except (OSError, ValueError, LookupError, TypeError, http.client.HTTPException):
        message = str(error.reason)
    return ApiError(error.code, message, _retry_delay(error.code, error.headers, message))


def _retry_delay(status: int, headers: Message, message: str) -> float | None:
    """Return the seconds to wait if rate limited. A 403 may also be a missing permission."""
    if status not in (403, 429):
        return None
    after, reset = headers.get("Retry-After", ""), headers.get("X-RateLimit-Reset", "")
    if after.isdecimal():
        return int(after)
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(0, int(reset) - time.time())
    return _MAX_WAIT_SECONDS if status == 429 or "rate limit" in message.lower() else None
