"""Maintains one pull request comment through GitHub's API. A failure never fails the job."""

from kmgen.github import log
from kmgen.github.api import Api, ApiError
from kmgen.github.job import Job
from kmgen.github.summary import fit

MARKER = "<!-- kmgen:brief -->"
_AUTHOR = "github-actions[bot]"
_LIMIT_BYTES = 65_000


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
