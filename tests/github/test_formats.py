import jsonschema
from hypothesis import given
from hypothesis import strategies as st

from kmgen.core.finding import finding
from kmgen.github.formats import as_annotations, as_sarif
from tests.github.runner import commands_in


def having(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def list_of(items):
    return {"type": "array", "items": items}


# What SARIF 2.1.0 requires, and what GitHub's code scanning requires beyond that.
TEXT = {"type": "string", "minLength": 1}
DESCRIPTION = having(text={**TEXT, "maxLength": 1024})
RULE = having(
    id=TEXT, shortDescription=DESCRIPTION, fullDescription=DESCRIPTION, help=having(text=TEXT)
)
PLACE = having(
    artifactLocation=having(uri={"type": "string", "pattern": r"^[A-Za-z0-9_.~%/:+,-]+$"}),
    region=having(startLine={"type": "integer", "minimum": 1}),
)
RESULT = having(
    ruleId=TEXT,
    level={"enum": ["none", "note", "warning", "error"]},
    message=having(text=TEXT),
    locations={**list_of(having(physicalLocation=PLACE)), "minItems": 1},
)
RUN = having(tool=having(driver=having(name=TEXT, rules=list_of(RULE))), results=list_of(RESULT))
SARIF = having(**{"$schema": TEXT}, version={"const": "2.1.0"}, runs=list_of(RUN))


def test_an_annotation_escapes_its_file_and_its_message(repo):
    repo.write("knowledge/a,b 100%.md", "# A\n\n[x](gone.md)\n")
    [line] = repo.kmgen("check", "--format", "github", code=1).out.splitlines()
    _, properties, message = line.split("::")
    assert properties == "error file=knowledge/a%2Cb 100%25.md,line=3,title=broken-link"
    assert message.startswith("knowledge/a,b 100%25.md:3: ")


HOSTILE = st.lists(st.sampled_from(["\n", "\r", "::", "add-mask", "##[", "]", "%0A", ",", " "]))


@given(HOSTILE.map("".join), HOSTILE.map("".join))
def test_a_finding_is_exactly_one_command(path, message):
    [(name, rest)] = commands_in(as_annotations([finding("placeholder", path, 1, message)]))
    assert name == "warning"
    properties = rest.partition("::")[0].split(",")
    assert [each.partition("=")[0] for each in properties] == ["file", "line", "title"]


def test_sarif_has_the_required_fields_and_the_findings(repo):
    repo.write("knowledge/größe 1.md", "# A\n\n[x](gone.md)\n\n[y](#nowhere)\n")
    log = repo.kmgen("check", "--format", "sarif", code=1).json
    jsonschema.validate(log, SARIF)
    [run] = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    found = [(rules[each["ruleIndex"]]["id"], each["level"]) for each in run["results"]]
    assert found == [("broken-link", "error"), ("broken-anchor", "warning")]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "knowledge/gr%C3%B6%C3%9Fe%201.md"},
        "region": {"startLine": 3},
    }


def test_clean_notes_give_an_empty_run_and_no_annotation(repo):
    repo.write("knowledge/a.md", "# A\n")
    log = repo.kmgen("check", "--format", "sarif").json
    jsonschema.validate(log, SARIF)
    assert log["runs"][0]["results"] == []
    assert repo.kmgen("check", "--format", "github").out == ""


def test_braces_in_a_sarif_message_are_escaped():
    assert '"text": "Fill in {{0}}"' in as_sarif([finding("placeholder", "a.md", 1, "Fill in {0}")])
