"""The state of the server, and of one tool call."""

import secrets
import threading
import time
from dataclasses import dataclass, field

from kmgen.mcp.questions import DeclinedError, InputRequiredError, Question
from kmgen.sensitive.scanner import Patterns

_MAX_SESSIONS = 200


@dataclass
class CallerSession:
    id: str
    workspace: str = ""
    seen: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each knowledge base's folder, the digest of each note when the caller last looked."""


@dataclass
class State:
    """Kept for the life of the process, so a restarted server asks its questions again."""

    cwd: str
    dir_option: tuple[str, ...] = ()
    is_shared: bool = False
    """Over HTTP: only the project's knowledge base is served, and nothing private in it."""
    started: float = field(default_factory=time.time)
    personal_allowed_from: set[str] = field(default_factory=set)
    """The projects from which the user has allowed it."""
    sticky_exclusions: list[str] | None = None
    """Set once the user lets every search go across knowledge bases."""
    _sessions: dict[str, CallerSession] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def session(self, session_id: str) -> CallerSession:
        """Return the session with this id, creating it if needed. An empty id gets a new one."""
        session_id = session_id or secrets.token_hex(8)
        with self._lock:
            session = self._sessions.pop(session_id, None) or CallerSession(session_id)
            self._sessions[session_id] = session
            if len(self._sessions) > _MAX_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
        return session


@dataclass
class ToolCall:
    state: State
    cwd: str
    connection: str = ""
    """Tells this client from the others, where the transport can."""
    interactive: bool = False
    answers: dict[str, str] = field(default_factory=dict)
    """What the user has said so far, by each question's reason."""
    notices: list[str] = field(default_factory=list)
    patterns: Patterns = ()
    """The scan patterns of the knowledge bases that the call has reached, to mask in its reply."""

    def session(self, session_id: str) -> CallerSession:
        return self.state.session(session_id or self.connection)

    def ask(self, question: Question) -> str:
        answer = self.answers.get(question.reason)
        if answer is None or not question.allows(answer):
            raise InputRequiredError(question)
        return answer

    def confirm(self, question: Question, *, given: bool) -> None:
        if not given and self.ask(question) != "yes":
            raise DeclinedError(question)

    def notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)
