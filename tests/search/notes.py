"""Helpers to write notes and search for them."""

from pathlib import PurePosixPath


class Notes:
    def __init__(self, project):
        self.project = project

    def add(self, name, title, body="", front_matter="", folder="lessons-learned"):
        text = f"---\ntitle: {title}\n{front_matter}\n---\n\n# {title}\n\n{body}\n"
        return self.project.write(f"knowledge/{folder}/{name}.md", text)

    def adr(self, number, title, body="", status="accepted", front_matter=""):
        front_matter = f"status: {status}\n{front_matter}"
        return self.add(f"ADR-{number:03}-x", title, body, front_matter, "decisions")

    def hits(self, *arguments):
        return self.project.kmgen("recall", "--json", *arguments).json["results"]

    def names(self, *arguments):
        return [PurePosixPath(hit["path"]).stem for hit in self.hits(*arguments)]

    def text(self, *arguments, code=0):
        return self.project.kmgen("recall", *arguments, code=code).text
