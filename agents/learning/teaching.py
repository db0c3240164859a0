"""All that changes a persona's taste: feedback, undoing and corrections, each a transaction."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from agents.learning import contributions, descriptors, journal, lists, rules, store
from agents.learning.learner import Reaction
from agents.learning.profiles import Profiles
from agents.learning.ranking import described, in_view, new_reactions
from agents.learning.taste import Taste
from agents.learning.taste.correcting import Target, checked, has_ends, meant
from behaviours.errors import Refused
from ontology.personae import Description, Seed
from ontology.shopping import Feedback, Hit, Noted, Results
from ontology.taste import Correct, Profile, Restore, Restored, SetRule


def learn(
    db: sa.Connection, profiles: Profiles, feedback: Feedback, separate: Sequence[Hit]
) -> Noted:
    results = lists.shown(db, feedback.persona, feedback.search)
    hits = lists.numbered(results, separate, feedback.hits)
    _learn(db, profiles, feedback, results)
    return Noted(hits=hits)


def restore(db: sa.Connection, profiles: Profiles, asked: Restore) -> Restored:
    """Leaves the profile as it would be had these hits never been removed."""
    steps = journal.read(db, asked.persona, profiles.learner)
    removals = [
        (at, change)
        for at, change in enumerate(step.change for step in steps)
        if isinstance(change, Feedback) and change.action == "remove"
        if asked.search in (None, change.search)
    ]
    if not removals and not (asked.search and asked.hits):
        raise Refused("not-found", "there is no recent removal to undo")
    results = lists.shown(db, asked.persona, asked.search or removals[-1][1].search)
    numbers = set(asked.hits or removals[-1][1].hits)
    removals = [(at, r) for at, r in removals if r.search == results.id and numbers & {*r.hits}]
    if removals:
        _replay(db, profiles, steps[removals[0][0] :], results.id, numbers)
    earlier = store.reactions_to(db, results.id)
    old = {
        at: hit.id
        for at, hit in enumerate(results.hits)
        if hit.id in numbers and (at, "remove") in earlier
    }
    store.drop_reactions(db, results.id, [(at, "remove") for at in old])
    back = numbers & {
        *old.values(),
        *(number for _, removal in removals for number in removal.hits),
    }
    if not back:
        raise Refused("not-found", "that was not removed")
    return Restored(search=results.id, hits=tuple(sorted(back)), unlearned=not old)


def correct(
    db: sa.Connection, profiles: Profiles, asked: Correct, shops: Collection[str]
) -> Profile:
    taste = profiles.of(db, asked.persona)
    if not isinstance(taste, Taste):
        raise Refused("invalid", "temperatures cannot be corrected; use prefer, block or reset")
    known = taste.learned()
    if asked.feature:
        target = checked(asked.feature, asked.value, known)
    else:
        target = meant(asked.about or "", known)
    if target.feature == "shop" and target.value:
        seen = {part[1:] for name, part in known if name == "shop" and part[0] == "="}
        target = Target("shop", rules.shop_named(target.value, {*shops, *seen}))
    change = asked.change
    if target.value is None and change != "forget" and not has_ends(target.feature, known):
        raise Refused("invalid", f"say which {target.feature}")
    if target.low and change != "forget":
        change = "less" if change == "more" else "more"
    exact = Correct(
        persona=asked.persona, change=change, feature=target.feature, value=target.value
    )
    _correct(db, profiles, exact)
    return profiles.show(db, asked.persona, target.text(asked.change == "forget"))


def set_rule(
    db: sa.Connection, profiles: Profiles, asked: SetRule, shops: Collection[str]
) -> Profile:
    amended, rule = rules.amended(store.rules_of(db, asked.persona), asked, shops)
    store.save_rules(db, asked.persona, amended)
    return profiles.show(db, asked.persona, f"the {rule.subject} {rule.name}")


def reset(db: sa.Connection, profiles: Profiles, persona: str) -> Profile:
    """The rules stay, or a blocked shop would hear the next query."""
    store.erase_taste(db, persona)
    return profiles.show(db, persona)


def describe(db: sa.Connection, profiles: Profiles, persona: str) -> Description:
    """The temperatures have no traits."""
    taste = profiles.of(db, persona)
    return Description(levels=descriptors.describe(taste) if isinstance(taste, Taste) else {})


def seed(db: sa.Connection, profiles: Profiles, asked: Seed) -> None:
    if isinstance(taste := profiles.of(db, asked.persona), Taste):
        profiles.put(db, asked.persona, descriptors.seeded(taste.state(), asked.descriptor))


def _learn(db: sa.Connection, profiles: Profiles, feedback: Feedback, results: Results) -> None:
    earlier = store.reactions_to(db, results.id)
    reactions = new_reactions(results.hits, feedback, earlier)
    if feedback.action == "remove":
        gone = {results.hits[at].id for at, kind in earlier if kind == "remove"}
        if fresh := tuple(number for number in feedback.hits if number not in gone):
            before = profiles.of(db, feedback.persona).state()
            removal = feedback.model_copy(update={"hits": fresh})
            journal.add(db, profiles.learner, removal, reactions, before)
    elif reactions:
        journal.add(db, profiles.learner, feedback, reactions)
        liked = (results.hits[at] for at in reactions if reactions[at] != "ignore")
        contributions.add_likes(db, feedback.persona, liked, results.searched_at)
    if reactions:
        _teach(db, profiles, feedback, results, reactions, earlier)
        store.add_reactions(db, results.id, reactions)


def _teach(
    db: sa.Connection,
    profiles: Profiles,
    feedback: Feedback,
    results: Results,
    reactions: dict[int, Reaction],
    earlier: Collection[tuple[int, Reaction]],
) -> None:
    with profiles.changing(db, feedback.persona) as learner:
        hits = described(profiles.learner, results)
        # The temperatures' ranges are those of the whole list.
        if isinstance(learner, Taste):
            seen = in_view(results.hits, feedback, earlier)
            hits = [hits[index] for index in seen]
            reactions = {
                at: reactions[index] for at, index in enumerate(seen) if index in reactions
            }
        learner.learn(hits, reactions)


def _correct(db: sa.Connection, profiles: Profiles, exact: Correct) -> None:
    with profiles.changing(db, exact.persona) as taste:
        assert isinstance(taste, Taste)
        assert exact.feature
        if exact.change == "forget":
            taste.forget(exact.feature, exact.value)
        else:
            taste.adjust(exact.feature, exact.value, 1 if exact.change == "more" else -1)
    journal.add(db, profiles.learner, exact, {})


def _replay(
    db: sa.Connection,
    profiles: Profiles,
    steps: list[journal.Step],
    search: str,
    restored: Collection[int],
) -> None:
    profiles.put(db, steps[0].change.persona, journal.rewind(db, steps))
    for step in steps:
        if isinstance(step.change, Feedback):
            store.drop_reactions(db, step.change.search, step.reactions)
    for change in (step.change for step in steps):
        if isinstance(change, Correct):
            _correct(db, profiles, change)
            continue
        if (change.search, change.action) == (search, "remove"):
            still = tuple(number for number in change.hits if number not in restored)
            change = change.model_copy(update={"hits": still})
        _learn(db, profiles, change, lists.shown(db, change.persona, change.search))
