"""Apprise's services: which may be used, and what one message to each holds."""

import re
from collections.abc import Sequence
from typing import Any

from apprise import Apprise, AppriseAsset, AppriseAttachment, NotifyFormat
from apprise.conversion import convert_between
from apprise.plugins import url_to_dict

from agents.privacy.delivery.notes import Bundle, Note, bundle

READ_SECONDS = 15  # with Apprise's 4, a slow service would get the same message again and again
MAX_MESSAGE_BYTES = 30_000
_LOCAL_SCHEMES = re.compile(
    "dbus|qt|kde|glib|gio|gnome|macosx|swiftdialog|windows|r?syslog|blink1|file"
)
_FILE_OPTIONS = {"attach", "keyfile", "subfile", "pgpkey", "pgppub", "pgpprv"}
# Nothing at the far end of these acts on a mention, and programs want the text as it was.
_VERBATIM = re.compile("(json|xml|form|mailto)s?://")
_NOT_LOADED = (
    "Apprise cannot load that URL. It should look like ntfys://ntfy.sh/TOPIC, "
    "mailtos://USER:PASSWORD@gmail.com or, for a webhook, jsons://HOST/PATH"
)


class Unusable(Exception):
    """Its message never quotes the URL."""


def load(url: str) -> Any:
    parts = url_to_dict(url) or {}  # type: ignore[no-untyped-call]
    scheme = parts.get("schema") or url.partition(":")[0].lower()
    if _LOCAL_SCHEMES.fullmatch(scheme):
        raise Unusable(f"{scheme}:// acts on this machine itself, which a channel may not do")
    if not parts:
        raise Unusable(_NOT_LOADED)
    options = set(parts.get("qsd", ()))
    asset = AppriseAsset(app_id="Shopfolk", app_desc="Shopfolk", allow_path="", allow_url="")
    service = Apprise.instantiate({"rto": READ_SECONDS, **parts, "overflow": "split"}, asset)
    # For some services a template is a file, and for others the name of one that they keep.
    templated = service is None or isinstance(getattr(service, "template", 0), AppriseAttachment)
    if reads := options & (_FILE_OPTIONS | {"template"} if templated else _FILE_OPTIONS):
        raise Unusable(f'the option "{min(reads)}" names a file, which a channel may not do')
    if service is None:
        raise Unusable(_NOT_LOADED)
    return service


def compose(service: Any, notes: Sequence[Note]) -> Bundle:
    """The next message. Only a note that is too long by itself is split, and none is cut."""
    if not _VERBATIM.match(service.url()):
        notes = [note.inert() for note in notes]
    if service.body_max_line_count:  # further lines would be dropped
        notes = [Note(notes[0].subject, notes[0].body.replace("\n", " · "))]
    written = service.resolve_format(NotifyFormat.TEXT)

    def size(text: str) -> int:
        escaped = convert_between(NotifyFormat.TEXT, written, text)  # type: ignore[no-untyped-call]
        return len(escaped.encode())

    # The rest is for the subject, and for escapes that a service's own dialect adds.
    room = min(service.body_maxlen * 4 // 5 or MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES)
    message = bundle(notes, room, size)
    return message if service.title_maxlen > 0 else message._replace(subject="")


def send(service: Any, message: Bundle) -> bool:
    # Declared as text, it is escaped for a service that speaks HTML or Markdown.
    return bool(service.notify(message.body, message.subject, body_format=NotifyFormat.TEXT))
