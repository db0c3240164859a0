import pytest

from agents.society.errors import CannotStart
from agents.society.settings import load_settings


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[wbe]\nport = 1", 'wbe is not a setting; did you mean "web"'),
        ("[web]\nallow_private = []", r"\[web\] allow_private belongs under \[network\]"),
        ("[web]\nport = 70000", r"\[web\] port: .* 65535, not 70000"),
        ('[network]\nallow_private = ["lan"]', r"\[network\] allow_private: .* not 'lan'"),
        ("[web\n", "line 1"),
        ("[web]\nport = true", r"\[web\] port: Input should be a number"),
        ("[learning]\ndeadline_seconds = nan", "deadline_seconds: .* not nan"),
        ('[xmpp]\ndomain = "my shop"', r"\[xmpp\] domain: .* not 'my shop'"),
        ('[xmpp]\ndomain = "b\\u00fccher.example"', "ASCII"),
        ('[xmpp]\ncertificate = "a.pem"', "set host$"),
    ],
)
def test_a_fault_is_named(tmp_path, text, fault):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(CannotStart, match=fault):
        load_settings(tmp_path / "s.toml")


def test_the_defaults_are_safe(tmp_path):
    settings = load_settings(tmp_path / "absent.toml")
    assert (settings.web.host, settings.network.allow_private) == ("127.0.0.1", ())
    assert settings.vendor.requests_per_second == 1


def test_a_file_from_notepad_is_read(tmp_path):
    (tmp_path / "s.toml").write_bytes(b"\xef\xbb\xbf[web]\r\nport = 1\r\n")
    assert load_settings(tmp_path / "s.toml").web.port == 1
