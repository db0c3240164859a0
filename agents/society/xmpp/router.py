"""Routes stanzas between sessions, stamping each with its true sender (RFC 6121, section 8)."""

from xml.etree.ElementTree import Element

from agents.runtime.context import OWNER
from agents.runtime.xmltext import UNAVAILABLE, attribute
from agents.society.xmpp.session import SESSION, Session
from agents.society.xmpp.stream import CLIENT, StreamError, serialise
from ontology.roles import USER_PREFIX, Role, name_of, role_of

ROSTER = "jabber:iq:roster"
DISCO = "http://jabber.org/protocol/disco"
# Profanity refuses /cmd unless the server itself lists the commands feature.
_FEATURES = (f"{DISCO}#info", "http://jabber.org/protocol/commands", "urn:xmpp:ping")
_SERVICES = {
    "{urn:xmpp:ping}ping": "",
    f"{{{SESSION}}}session": "",
    f"{{{DISCO}#items}}query": f'<query xmlns="{DISCO}#items"/>',
    f"{{{DISCO}#info}}query": f'<query xmlns="{DISCO}#info">'
    '<identity category="server" type="im" name="Shopfolk"/>'
    + "".join(f'<feature var="{feature}"/>' for feature in _FEATURES)
    + "</query>",
}


class Router:
    """The owner sees every agent, a user the privacy agent, and only that agent sees people."""

    def __init__(self, domain: str) -> None:
        self._domain = domain
        self._owner = f"{OWNER}@{domain}"
        self._sessions: dict[str, dict[str, Session]] = {}
        self._agents: set[str] = set()

    def join(self, session: Session) -> None:
        if older := self._sessions.get(session.bare, {}).get(session.full):
            self.leave(older)
            older.close("conflict")
        self._sessions.setdefault(session.bare, {})[session.full] = session
        if role_of(session.bare, self._domain) and session.bare not in self._agents:
            self._agents.add(session.bare)
            push = (
                f'<iq type="set" id="{name_of(session.bare)}">{self._roster({session.bare})}</iq>'
            )
            for person in self._all():
                if person.wants_roster and self._sees(person, session):
                    person.send(push)

    def leave(self, session: Session) -> None:
        if self._sessions.get(session.bare, {}).get(session.full) is session:
            del self._sessions[session.bare][session.full]
            farewell = Element(f"{{{CLIENT}}}presence", {"from": session.full}, type="unavailable")
            if session.presence is not None:
                self._broadcast(session, farewell)
            for account in session.greeted:
                for watcher in self._sessions.get(account, {}).values():
                    _show(farewell, watcher)

    def route(self, sender: Session, stanza: Element) -> None:
        stanza.set("from", sender.full)
        bare, slash, resource = stanza.get("to", sender.bare).partition("/")
        sessions = self._sessions.get(bare.lower(), {})
        exact = sessions.get(bare.lower() + slash + resource)
        match stanza.tag.removeprefix(f"{{{CLIENT}}}"):
            case "message":
                available = [one for one in sessions.values() if one.presence is not None]
                self._deliver(sender, stanza, [exact] if exact else available)
            case "iq" if not slash and bare.lower() in (self._domain, sender.bare):
                self._serve(sender, stanza)
            case "iq":
                self._deliver(sender, stanza, [exact] if exact else [])
            case "presence":
                if stanza.get("to") is None and stanza.get("type") in (None, "unavailable"):
                    self._broadcast(sender, stanza)
                elif stanza.get("type") is None and all(
                    role_of(party, self._domain) for party in (sender.bare, bare)
                ):
                    sender.greeted.add(bare)
            case _:
                raise StreamError("unsupported-stanza-type")

    def _deliver(self, sender: Session, stanza: Element, receivers: list[Session]) -> None:
        xml = serialise(stanza)
        for receiver in receivers:
            receiver.send(xml)
        if not receivers:
            _bounce(sender, stanza)

    def _serve(self, sender: Session, iq: Element) -> None:
        asked = iq[0].tag if len(iq) and iq.get("type") in ("get", "set") else ""
        if asked == f"{{{ROSTER}}}query" and iq.get("type") == "get":
            sender.wants_roster = True
            contacts = {agent for agent in self._agents if self._has_contact(sender.bare, agent)}
            sender.send(_reply(sender, iq, "result", self._roster(contacts)))
        elif asked in _SERVICES:
            sender.send(_reply(sender, iq, "result", _SERVICES[asked]))
        else:
            _bounce(sender, iq)

    def _broadcast(self, sender: Session, presence: Element) -> None:
        arriving = sender.presence is None and presence.get("type") is None
        sender.presence = None if presence.get("type") else presence
        for other in self._all():
            if other.presence is None:
                continue
            if self._sees(other, sender):
                _show(presence, other)
            if arriving and other is not sender and self._sees(sender, other):
                _show(other.presence, sender)

    def _sees(self, watcher: Session, subject: Session) -> bool:
        if role_of(subject.bare, self._domain):
            return self._has_contact(watcher.bare, subject.bare)
        return role_of(watcher.bare, self._domain) is Role.PRIVACY or watcher.bare == subject.bare

    def _has_contact(self, person: str, agent: str) -> bool:
        is_assistant = role_of(agent, self._domain) is Role.PRIVACY
        return person == self._owner or (is_assistant and person.startswith(USER_PREFIX))

    def _all(self) -> list[Session]:
        return [session for account in self._sessions.values() for session in account.values()]

    def _roster(self, agents: set[str]) -> str:
        items = []
        for agent in sorted(agents):
            role = role_of(agent, self._domain)
            name = "Shopfolk" if role is Role.PRIVACY else name_of(agent)
            group = "Shops" if role is Role.VENDOR else "Society"
            items.append(
                f'<item jid={attribute(agent)} name={attribute(name)} subscription="both">'
                f"<group>{group}</group></item>"
            )
        return f'<query xmlns="{ROSTER}">{"".join(items)}</query>'


def _show(presence: Element, watcher: Session) -> None:
    presence.set("to", watcher.full)
    watcher.send(serialise(presence))


def _bounce(sender: Session, stanza: Element) -> None:
    if stanza.get("type") not in ("error", "result", "headline"):
        sender.send(_reply(sender, stanza, "error", UNAVAILABLE))


def _reply(sender: Session, stanza: Element, kind: str, payload: str) -> str:
    name = stanza.tag.rpartition("}")[2]
    origin = f" from={attribute(stanza.attrib['to'])}" if "to" in stanza.attrib else ""
    heading = f"id={attribute(stanza.get('id', ''))} to={attribute(sender.full)}{origin}"
    return f'<{name} type="{kind}" {heading}>{payload}</{name}>'
