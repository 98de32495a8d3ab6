import pytest

from kmgen.sensitive.scanner import find_sensitive, mask
from tests.sensitive.samples import IMPERSONAL, PERSONAL
from tests.tokens import make


@pytest.mark.parametrize(("text", "value", "label"), PERSONAL)
def test_personal_data_is_found(text, value, label):
    [match] = find_sensitive(text)
    assert (match.rule, match.label) == ("personal-data", label)
    assert text[match.start : match.end] == value
    assert value not in match.preview


@pytest.mark.parametrize("text", IMPERSONAL)
def test_impersonal_text_is_not_reported(text):
    assert mask(text) == text


def test_masking_can_leave_personal_data():
    text = make("postgres://app:<a16>@db1.internal/shop")
    assert mask(text) == "postgres://app:[redacted]@[redacted]/shop"
    assert mask(text, secrets_only=True) == "postgres://app:[redacted]@db1.internal/shop"
