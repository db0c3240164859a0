"""What the launcher needs for the mix cascade: keys, and an own door's way out."""

from contextlib import AsyncExitStack

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from agents.privacy.cascade.cascade import Cascade
from agents.privacy.settings import DoorSettings
from agents.runtime.context import Context
from agents.runtime.link import CannotLogIn, WrongPassword
from agents.runtime.mix.keys import card, new_key
from agents.society.errors import CannotStart
from agents.society.folder import DataFolder
from agents.society.network import Network
from agents.society.settings import Settings, XmppSettings
from behaviours.clock import Clock
from ontology.roles import Role


def key_of(folder: DataFolder, role: Role) -> X25519PrivateKey:
    name = f"{role}.key"
    try:
        return X25519PrivateKey.from_private_bytes(bytes.fromhex(folder.secret(name, new_key)))
    except ValueError:
        path = folder.secret_path(name)
        raise CannotStart(f"{path} is damaged; delete it, and hand out the new key") from None


def card_of(folder: DataFolder, settings: Settings, role: Role) -> str:
    """The line that a door pins."""
    folder.create()
    account = settings.relay.account if role is Role.RELAY else role
    return card(f"{account}@{settings.xmpp.domain}", key_of(folder, role))


async def open_cascade(
    folder: DataFolder, door: DoorSettings, clock: Clock, stack: AsyncExitStack
) -> Cascade | None:
    """Chat stays on the folder's own server. Only packets go to the outside one."""
    if door.account is None:
        return None
    name, _, domain = door.account.partition("@")
    server = door.model_dump(include={"port", "certificate", "register_with"})
    outside = Network(
        folder, XmppSettings.model_construct(host=door.host or domain, domain=domain, **server)
    )
    await outside.open(stack)
    password = await outside.provision(name)
    cascade = Cascade(door, Context(name, password, outside.server, clock, "sqlite://"))
    stack.push_async_callback(cascade.uplink.stop)
    try:
        await cascade.uplink.start()
    except WrongPassword as error:
        place = folder.secret_path(f"{name}.password")
        raise CannotStart(f"{error}; put the account's password in {place}") from None
    except CannotLogIn as error:
        raise CannotStart(str(error).replace("[xmpp]", "[door]")) from None
    return cascade
