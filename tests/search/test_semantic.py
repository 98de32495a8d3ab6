import importlib.util
import os
import shutil

import pytest

from kmgen.core.errors import KmgenError
from kmgen.search.model import EmbeddingModel

PARAPHRASE = "summer timezone shift"


@pytest.fixture(scope="session")
def model_folder():
    """Fetched into the real home's cache, as session fixtures run before HOME is replaced."""
    try:
        return os.path.dirname(os.path.dirname(EmbeddingModel().identity[0]))
    except KmgenError as error:
        pytest.skip(str(error))


@pytest.fixture
def configure(home):
    def write(settings):
        (home / ".kmgraph").mkdir(exist_ok=True)
        (home / ".kmgraph" / "kmgen.toml").write_text(f"[recall]\n{settings}\n")

    return write


@pytest.fixture
def semantic(notes, configure, model_folder):
    configure(f"model = '{model_folder}'")
    return notes


def test_finds_a_note_that_shares_no_word(semantic):
    assert semantic.names(PARAPHRASE) == []
    assert semantic.names(PARAPHRASE, "--semantic")[0] == "clock"
    assert semantic.names("chocolate cake recipe", "--semantic") == []


def test_identifiers_and_successors_keep_their_place(semantic):
    semantic.add("code", "Baking bread", "Flour and water. " * 90 + "Set pool_size.")
    semantic.adr(1, "Use RabbitMQ", status="superseded")
    semantic.adr(2, "Paint it green", front_matter="supersedes: [ADR-1]")
    assert semantic.names("pool_size", "--semantic")[0] == "code"
    assert semantic.names("rabbitmq", "--semantic")[:2] == ["ADR-002-x", "ADR-001-x"]


def test_a_note_is_embedded_once(semantic, monkeypatch):
    semantic.hits("jobs", "--semantic")
    seen, embed = [], EmbeddingModel.embed
    monkeypatch.setattr(
        EmbeddingModel, "embed", lambda self, text: seen.append(text) or embed(self, text)
    )
    semantic.add("new", "Zebra")
    semantic.project.commit()
    semantic.hits("jobs", "--semantic")
    assert [text for text in seen if ":" in text] == ["lessons-learned: Zebra. "]


def test_the_users_config_makes_it_the_default(notes, configure, model_folder, home):
    configure("semantic = true\nmodel = 'models/mini'")
    shutil.copytree(model_folder, home / ".kmgraph" / "models" / "mini")
    assert notes.names(PARAPHRASE)[0] == "clock"
    assert notes.names(PARAPHRASE, "--no-semantic") == []


def test_progress_counts_only_the_notes_that_are_not_embedded_yet(semantic, monkeypatch):
    project = semantic.project
    assert project.kmgen("recall", "jobs", "--semantic").err == ""
    project.write("knowledge/new.md", "# A new note\n")
    monkeypatch.setattr("kmgen.cli.progress._MIN_ITEMS_TO_LOG", 1)
    assert project.kmgen("recall", "jobs", "--semantic").err == "Embedding notes (1)\n"
    assert project.kmgen("recall", "jobs", "--semantic").err == ""


def test_a_bad_model_is_named(semantic, configure, home):
    configure("model = '~/model'")
    assert "is not a folder with tokenizer.json" in semantic.text("jobs", "--semantic", code=2)
    (home / "model").mkdir()
    for name in ("tokenizer.json", "model.onnx"):
        (home / "model" / name).write_text("junk")
    assert "model.onnx can't be used" in semantic.text("jobs", "--semantic", code=2)


def test_offline_with_no_model(notes, model_folder, home):
    env = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(home / "empty")}
    result = notes.project.run("kmgen", "recall", "jobs", "--semantic", code=2, env=env)
    assert "could not be downloaded" in result.err


def test_without_the_extra(notes, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "needs the extra `semantic`" in notes.text("jobs", "--semantic", code=2)


def test_a_word_past_what_the_model_reads_still_counts(semantic):
    semantic.adr(1, "Pick a vendor", "We compared prices and licences. " * 90 + "Kafka lost.")
    assert "ADR-001-x" in semantic.names("kafka", "--semantic")


def test_an_empty_notes_folder(repo, configure, model_folder):
    configure(f"model = '{model_folder}'")
    repo.write("knowledge/README.md", "# Notes\n")
    assert repo.kmgen("recall", "jobs", "--semantic", "--json").json == {"results": []}


def test_a_long_changelog_does_not_hide_what_a_note_says(semantic):
    changelog = "".join(f"- 2020-07-{day:02}: revised after a review\n" for day in range(1, 29))
    prose = "Dogs and cats may come to the office on Fridays."
    semantic.adr(1, "Policy", f"## Changelog\n\n{changelog}\n## Context\n\n{prose}")
    assert semantic.names("pets allowed", "--semantic")[0] == "ADR-001-x"


def test_the_runtime_starts_no_telemetry(semantic, home, monkeypatch):
    """With telemetry on, it stores a device id in the user's cache."""
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    assert "Store times" in semantic.project.run("kmgen", "recall", PARAPHRASE, "--semantic").out
    assert list(home.rglob("*onnxruntime*")) == []
