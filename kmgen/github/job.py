"""Reads the job's details from the runner, and writes the job summary."""

import json
import os
from typing import Any, NamedTuple

from kmgen.core.errors import KmgenError
from kmgen.github.summary import fit

# GitHub drops a step's whole summary past 1 MiB, and findings and the brief share it.
_SECTION_BYTES = 500_000


class Job(NamedTuple):
    event_name: str
    event: dict[str, Any]
    ref: str
    repository: str
    server_url: str
    api_url: str
    run_id: str
    summary_file: str
    token: str

    @property
    def repository_url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    @property
    def run_url(self) -> str:
        return f"{self.repository_url}/actions/runs/{self.run_id}"

    def field(self, name: str) -> Any:
        """Return a value from the event, such as `pull_request.base.ref`."""
        value: Any = self.event
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is None:
            raise KmgenError(f"The {self.event_name} event has no {name}, which this task needs.")
        return value

    def summarise(self, lines: list[str]) -> None:
        text = fit(lines, _SECTION_BYTES, "The rest was omitted because of the size limit.")
        with open(self.summary_file, "ab") as file:
            file.write(f"{text}\n\n".encode())


def current_job() -> Job:
    path = _require_env("EVENT_PATH")
    try:
        with open(path, "rb") as file:
            event = json.load(file)
    except ValueError as error:
        raise KmgenError(f"{path} is not a valid JSON event: {error}.") from None
    return Job(
        event_name=_require_env("EVENT_NAME"),
        event=event,
        ref=_require_env("REF"),
        repository=_require_env("REPOSITORY"),
        server_url=_require_env("SERVER_URL").rstrip("/"),
        api_url=_require_env("API_URL").rstrip("/"),
        run_id=_require_env("RUN_ID"),
        summary_file=_require_env("STEP_SUMMARY"),
        token=os.environ.pop("KMGEN_TOKEN", ""),
    )


def _require_env(name: str) -> str:
    if value := os.environ.get(f"GITHUB_{name}"):
        return value
    raise KmgenError(f"GITHUB_{name} is not set. Outside GitHub Actions, run `kmgen check`.")
