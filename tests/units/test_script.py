import scenarios.play.steps  # noqa: F401 - declares the phrases
from scenarios.play.script import parse


def test_later_settings_add_to_earlier_ones():
    script = parse("settings: web.port = 1\nsettings: web.host = '::1'\nowner: help")
    assert script.settings == {"web": {"port": 1, "host": "::1"}}


def test_spaces_count_only_in_what_is_expected():
    steps = parse('expect   no\t"  up for"\nexpect  /^  up/\n2   hours  pass').steps
    assert [step.arguments for step in steps] == [("no ", "  up for"), ("", "^  up"), ("2", "hour")]
