"""A fake GitHub on loopback: a private repository and its comments."""

import base64
import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

TOKEN = "job-token"
BOT = "github-actions[bot]"
GIT_LOGIN = "basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class FakeGitHub(HTTPServer):
    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = repositories
        self.comments = []
        self.calls = []
        """The method of each request to the API."""
        self.problems = []
        """(method, status, message, headers), each the response to one request."""
        self.read_only = False
        self.longest_comment = 65_536
        self.before_push = []
        """Functions, each run before one push."""
        self._ids = count(1)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add_comment(self, body, login=BOT):
        self.comments.append({"id": next(self._ids), "body": body, "user": {"login": login}})
        return self.comments[-1]

    def answer(self, method, url, body):
        self.calls.append(method)
        if self.problems and self.problems[0][0] == method:
            _, status, message, headers = self.problems.pop(0)
            return status, {"message": message}, headers
        if method != "GET" and self.read_only:
            return 403, {"message": "Resource not accessible by integration"}, {}
        if len(body) > self.longest_comment:
            return 422, {"message": "Validation Failed"}, {}
        if url.path == "/api/repos/team/app/issues/7/comments":
            return self._page(url) if method == "GET" else (201, self.add_comment(body), {})
        for comment in self.comments:
            if url.path == f"/api/repos/team/app/issues/comments/{comment['id']}":
                if method == "DELETE":
                    self.comments.remove(comment)
                    return 204, None, {}
                comment["body"] = body
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, url):
        query = {name: int(values[0]) for name, values in parse_qs(url.query).items()}
        size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
        address = f"{self.url}{url.path}?per_page={size}&page="
        links = [f'<{address}{page - 1}>; rel="prev"'] * (page > 1)
        links += [f'<{address}{page + 1}>; rel="next"'] * (page * size < len(self.comments))
        return 200, self.comments[(page - 1) * size : page * size], {"Link": ", ".join(links)}


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        url = urlsplit(self.path)
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        to_api = url.path.startswith("/api/")
        if self.headers.get_all("Authorization") != [f"Bearer {TOKEN}" if to_api else GIT_LOGIN]:
            self._reply(401, {}, b'{"message": "Bad credentials"}')
        elif to_api:
            body = json.loads(data)["body"] if data else ""
            status, value, headers = self.server.answer(self.command, url, body)
            self._reply(status, headers, b"" if value is None else json.dumps(value).encode())
        else:
            self._git(url, data)

    do_GET = do_POST = do_PATCH = do_DELETE = _handle  # noqa: N815

    def _git(self, url, data):
        if url.query == "service=git-receive-pack":
            if self.server.read_only:
                return self._reply(403, {}, b"")
            if self.server.before_push:
                self.server.before_push.pop(0)()
        env = {
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": BOT,
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        command = ["git", "http-backend"]
        done = subprocess.run(command, input=data, env=os.environ | env, capture_output=True)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(re.findall(r"(\S+): ([^\r]*)", head.decode()))
        return self._reply(int(headers.pop("Status", "200")[:3]), headers, body)

    def _reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
