"""Plays a script on a fresh society, as its owner, through a real chat connection."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import cast

import scenarios.play.steps  # noqa: F401 - declares the phrases
from agents.privacy.agent import PrivacyAgent
from agents.society.folder import DataFolder
from agents.society.settings import settings_from
from behaviours.clock import SteppedClock
from ontology.acl import Envelope
from scenarios.market.market import DemoSociety, open_market
from scenarios.person import Person
from scenarios.play.diagram import diagram
from scenarios.play.script import BadScript, Step, merged, read_script
from scenarios.play.stage import OPENING_TIME, Stage, Unmet
from scenarios.proxies import start_named


async def play(path: Path, show: Callable[[str], None], *, diagrams: bool = False) -> bool:
    """Whether every expectation was met."""
    script = read_script(path)
    ports = {"web": {"port": 0}, "xmpp": {"port": 0}}
    clock = SteppedClock(OPENING_TIME, running=True)
    messages: list[Envelope] = []
    with tempfile.TemporaryDirectory(prefix="shopfolk-") as folder, ExitStack() as stack:
        proxies = start_named(script.settings, stack)
        settings = settings_from(merged(ports, script.settings), path)
        async with (
            open_market(clock, script.seed) as market,
            DemoSociety(
                DataFolder(Path(folder)), settings, market, clock, messages.append
            ) as society,
            Person(society.access["xmpp"]) as owner,
        ):
            # However busy the machine, no suggestion is left out of the dialogue.
            cast(PrivacyAgent, society.agents["privacy"]).guide.moment = 10
            stage = Stage(society, clock, owner, show)
            stage.proxies = proxies
            await stage.settle()
            failures = 0
            for step in script.steps:
                messages.clear()
                failures += not await _perform(step, stage)
                if diagrams and messages:
                    show("\n" + diagram(messages))
    show(f"\nExpectations not met: {failures}." if failures else "\nEvery expectation was met.")
    return not failures


async def _perform(step: Step, stage: Stage) -> bool:
    try:
        await step.perform(stage, *step.arguments)
    except BadScript as error:
        raise BadScript(f"line {step.number}: {error}") from None
    except (Unmet, TimeoutError) as unmet:
        why = str(unmet) or "no answer came"
        stage.show(f"FAILED at line {step.number}: {step.line}: {why}")
        return False
    return True
