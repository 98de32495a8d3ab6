"""Maintains one pull request comment through GitHub's API. A failure never fails the job."""

import http.client
import json
import re
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from email.message import Message
from typing import Any, NamedTuple

from kmgen.github import log
from kmgen.github.job import Job
from kmgen.github.summary import fit

_ATTEMPTS = 3
_MAX_WAIT_SECONDS = 60
_TIMEOUT_SECONDS = 30
MARKER = "<!-- kmgen:brief -->"
_AUTHOR = "github-actions[bot]"
_LIMIT_BYTES = 65_000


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


def keep_comment(job: Job, number: int, lines: list[str]) -> None:
    """Create or update the comment, or delete it if `lines` is empty."""
    try:
        _Thread(job, number).update(lines)
    except ApiError as error:
        if error.status == 403 and error.wait is None:
            log.notice(
                "The brief is only in the job's summary, because this token can't comment. "
                "This happens for forks, and without `pull-requests: write`."
            )
        else:
            log.warn(f"The comment was not updated ({error}). The brief is in the job's summary.")


class _Thread:
    def __init__(self, job: Job, number: int) -> None:
        self._api = Api(job.api_url, job.token)
        self._issues = f"/repos/{job.repository}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        self._see_summary = f"See [the job's summary]({job.run_url})."

    def update(self, lines: list[str]) -> None:
        # Anyone can type the marker, so check the author too.
        own = [
            (f"{self._issues}/comments/{each['id']}", each["body"])
            for each in self._api.items(self._comments)
            if (each.get("user") or {}).get("login") == _AUTHOR
            and (each.get("body") or "").startswith(MARKER)
        ]
        if lines:
            path, old = own.pop(0) if own else (None, "")
            body = fit([MARKER, *lines], _LIMIT_BYTES, self._see_summary)
            if body.strip() != old.strip():
                self._write_or_link_to_summary(path, body)
        for path, _ in own:
            self._change("DELETE", path)

    def _write_or_link_to_summary(self, path: str | None, body: str) -> None:
        try:
            self._write(path, body)
        except ApiError as error:
            if error.status != 422:
                raise
            self._write(path, f"{MARKER}\n{self._see_summary}")

    def _write(self, path: str | None, body: str) -> None:
        if not (path and self._change("PATCH", path, {"body": body})):
            self._api.send("POST", self._comments, {"body": body})

    def _change(self, method: str, path: str, body: object = None) -> bool:
        """Send a request. Return False if the comment has been deleted."""
        try:
            self._api.send(method, path, body)
        except ApiError as error:
            if error.status != 404:
                raise
            return False
        return True
