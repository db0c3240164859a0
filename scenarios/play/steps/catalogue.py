"""The paper's car city, and a shopper who knows which car they want."""

import os
from pathlib import Path

from agents.catalogue.dialogue.state import State
from agents.catalogue.dialogue.walk import place_of
from agents.catalogue.recipes import read_edition, tree_from
from agents.catalogue.store import dialogues, tables
from agents.catalogue.trees.tree import Answer, Tree
from agents.runtime.tables import BadTable
from agents.society.folder import write_atomically
from scenarios.car_city import DEMO_FILE, cars_csv, uci_csv
from scenarios.play.script import BadScript, phrase
from scenarios.play.stage import Stage, Unmet
from scenarios.play.steps.basic import say

UCI_VARIABLE = "SHOPFOLK_UCI_CARS"


@phrase(
    r"the car city opens", f"the car city opens (with the UCI file, if {UCI_VARIABLE} names it)"
)
async def open_car_city(stage: Stage) -> None:
    path = os.environ.get(UCI_VARIABLE)
    write_atomically(stage.society.folder.catalogues / DEMO_FILE, _cars(path))
    stage.show(f"\n[the car city opens, with {path or 'made-up cars'}]")


@phrase(
    r"owner finds product (\d{1,6})(?: in (at least|at most) (\d{1,3}) answers?)?",
    "owner finds product 17 (also: in at most 2 answers | in at least 3 answers)",
)
async def find_product(stage: Stage, number: str, limit: str, answers: str) -> None:
    given = 0
    while (now := await _dialogue(stage))[1].step == "question":
        await say(stage, "", _true_answer(*now, int(number) - 1))
        given += 1
    if limit and (given > int(answers) if limit.lower() == "at most" else given < int(answers)):
        raise Unmet(f"it took {given}")


def _cars(path: str | None) -> str:
    try:
        return uci_csv(Path(path).read_bytes()) if path else cars_csv()
    except (OSError, BadTable) as error:
        raise BadScript(f"{UCI_VARIABLE}: {error}") from None


async def _dialogue(stage: Stage) -> tuple[Tree, State]:
    run = stage.society.agents["catalogue"].database.run
    personae = await run(lambda db: db.scalars(tables.dialogues.select()).all())
    if len(personae) != 1 or (dialogue := await run(dialogues.current, personae[0])) is None:
        raise BadScript("one persona must be browsing first, as in: owner: browse")
    text = await run(tables.text, dialogue.recipe.edition)
    return tree_from(dialogue.recipe, read_edition(text or ""), None), dialogue.state


def _true_answer(tree: Tree, state: State, row: int) -> str:
    place = place_of(tree, state.trail)
    for digit, option in enumerate(place.options.values(), 1):
        if row in (option.node.rows if isinstance(option, Answer) else [option]):
            return str(digit)
    if not place.has_more:
        raise Unmet("that product is not among those left")
    return "more"
