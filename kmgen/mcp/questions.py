"""Questions that only the user may answer: KMGraph's `KMG_INPUT_REQUIRED` contract."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from kmgen.core.errors import KmgenError

YES_OR_NO = ("yes", "no")
_CI_VARIABLES = """CI GITHUB_ACTIONS GITLAB_CI CIRCLECI JENKINS_URL BUILDKITE TF_BUILD
    TEAMCITY_VERSION BITBUCKET_BUILD_NUMBER CODEBUILD_BUILD_ID DRONE APPVEYOR HEROKU_TEST_RUN_ID"""


@dataclass
class Question:
    reason: str
    prompt: str
    param: str
    """What to pass on a retry."""
    accepts: tuple[str, ...] = ()
    """Values for `param`, if they can be listed."""
    answers: tuple[str, ...] = YES_OR_NO
    """What a person may answer."""
    other_answers: str = ""
    """A pattern for further answers, which makes this an open question."""
    how_to_answer: str = ""
    """For a person. A model would pass these answers as the parameter."""
    detail: dict[str, Any] = field(default_factory=dict)

    def allows(self, answer: str) -> bool:
        is_other = self.other_answers and re.fullmatch(self.other_answers, answer)
        return answer in self.answers or bool(is_other)

    def as_error(self, suffix: str = "") -> dict[str, Any]:
        accepts = {"accepts": list(self.accepts)} if self.accepts else {}
        return {
            "error": "KMG_INPUT_REQUIRED",
            "reason": self.reason + suffix,
            "resolveWith": {"param": self.param, **accepts},
            **({"detail": self.detail} if self.detail else {}),
            "message": f"Ask the user, then call again with `{self.param}`: {self.prompt}",
        }


def choice(reason: str, prompt: str, param: str, among: list[str]) -> Question:
    return Question(reason, prompt, param, tuple(among), tuple(among))


class InputRequiredError(Exception):
    """Raised before a tool has changed any note, so that it can be run again with the answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


class DeclinedError(KmgenError):
    def __init__(self, question: Question) -> None:
        super().__init__(f"Nothing was done. The user said no to: {question.prompt}")


def is_interactive(asked_for: str | None, *, client_can_ask: bool) -> bool:
    for mode in (asked_for, os.environ.get("KMG_INTERACTION")):
        if mode in ("interactive", "automated"):
            return mode == "interactive"
    values = (os.environ.get(name, "").strip().lower() for name in _CI_VARIABLES.split())
    return client_can_ask and all(value in ("", "0", "false", "no", "off") for value in values)
