"""Reads a PMML tree, ours or another program's, as the dialogue for a catalogue."""

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from lxml import etree

from agents.catalogue.products.attributes import NOT_GIVEN, Attribute, Rows, Weights
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.trees.pmml import PRODUCT, Element, fields_of
from agents.catalogue.trees.shortest import shortest_tree
from agents.catalogue.trees.tree import Answer, Condition, Node, Question, Tree
from ontology.content import one_line

Mask = np.typing.NDArray[np.bool_]
_PREDICATES = ("SimplePredicate", "SimpleSetPredicate", "CompoundPredicate", "True", "False")
_OPERATORS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "equal": (operator.eq, "{}"),
    "notEqual": (operator.ne, "not {}"),
    "lessThan": (operator.lt, "under {}"),
    "lessOrEqual": (operator.le, "up to {}"),
    "greaterThan": (operator.gt, "over {}"),
    "greaterOrEqual": (operator.ge, "{} and up"),
}


class BadDocument(ValueError):
    pass


def from_pmml(document: str, catalogue: Catalogue, weights: Weights) -> Tree:
    """Where the document says nothing of a product, the default method takes over."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(document.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise BadDocument(f"the document is not XML: {error.msg}") from None
    if (top := root.find("{*}TreeModel/{*}Node")) is None:
        raise BadDocument("the document is not PMML with a TreeModel")
    tree, reader = shortest_tree(catalogue, weights), _Reader(catalogue)
    waiting = [(top, tree.root)]
    while waiting:
        waiting += reader.settle(*waiting.pop())
    return tree


class _Reader:
    def __init__(self, catalogue: Catalogue) -> None:
        self._rows = catalogue.rows
        self._fields = {name.casefold(): a for name, a in fields_of(catalogue).items()}
        self._values = {
            a: np.array([*a.numbers, np.nan] if a.numbers else [*map(str.casefold, a.texts), ""])
            for a in self._fields.values()
        }

    def settle(self, element: Element, node: Node) -> list[tuple[Element, Node]]:
        """Gives the node its question, and returns the children that are still to be read."""
        named: list[int] = []
        answers: list[Answer] = []
        children, left, more = [], node.rows, None
        for child in element.iterfind("{*}Node"):
            predicate = _only_predicate(child)
            if _tag(predicate) == "True":
                more = child
                break
            if predicate.get("field") == PRODUCT:
                holds = left == self._rows.get(predicate.get("value", ""), -1)
                named += left[holds].tolist()
            elif _tag(predicate) == "False":
                continue
            elif (holds := self._holds(predicate, left)).any():
                rows = left[holds]
                answers.append(Answer(self._condition(child, predicate, rows), node.below(rows)))
                children.append((child, answers[-1].node))
            left = left[~holds]
        if not (named or answers):
            return [] if more is None else [(more, node)]
        rest = node.below(left) if len(left) else None
        node.settled = Question(named, answers, rest)
        return children + ([(more, rest)] if rest and more is not None else [])

    def _condition(self, child: Element, predicate: Element, rows: Rows) -> Condition:
        parts = [part for part in predicate.iter("{*}*") if part.get("field")]
        if len(attributes := {self._attribute(part) for part in parts}) != 1:
            raise _bad(predicate, "an answer must be about one attribute")
        attribute = attributes.pop()
        written = child.find("{*}Extension[@name='label']")
        joint = f" {predicate.get('booleanOperator')} "
        label = one_line("" if written is None else written.get("value", ""))
        label = label or joint.join(_label(part) for part in parts)
        codes = attribute.codes[rows]
        return Condition(attribute, int(codes.min()), int(codes.max()) + 1, label)

    def _attribute(self, predicate: Element) -> Attribute:
        if (attribute := self._fields.get(predicate.get("field", "").casefold())) is None:
            raise _bad(predicate, f"the catalogue has no attribute {predicate.get('field')}")
        return attribute

    def _holds(self, predicate: Element, rows: Rows) -> Mask:
        how = predicate.get("operator") or predicate.get("booleanOperator") or _tag(predicate)
        if how in ("and", "or") and (parts := _predicates(predicate)):
            masks = np.array([self._holds(part, rows) for part in parts])
            return np.asarray(masks.all(axis=0) if how == "and" else masks.any(axis=0))
        if how not in (*_OPERATORS, "isIn", "isNotIn", "isMissing", "isNotMissing"):
            raise _bad(predicate, f"{how} is not supported here")
        attribute = self._attribute(predicate)
        codes = attribute.codes[rows]
        given: Mask = codes != attribute.missing
        if how.endswith("Missing"):
            return given if how == "isNotMissing" else ~given
        try:
            stated = [float(w) if attribute.numbers else w.casefold() for w in _stated(predicate)]
        except ValueError:
            raise _bad(predicate, f"{attribute.column} takes numbers") from None
        values = self._values[attribute][codes]
        if how in _OPERATORS:
            return np.asarray(given & _OPERATORS[how][0](values, stated[0]))
        return given & np.isin(values, stated, invert=how == "isNotIn")


def _stated(predicate: Element) -> list[str]:
    if predicate.get("operator"):
        return [predicate.get("value", "")]
    words = re.findall(r'"((?:\\"|[^"])*)"|(\S+)', predicate.findtext("{*}Array") or "")
    return [quoted.replace('\\"', '"') or bare for quoted, bare in words]


def _label(predicate: Element) -> str:
    how, stated = predicate.get("operator", ""), _stated(predicate)
    if how in _OPERATORS:
        return _OPERATORS[how][1].format(stated[0])
    if how:
        return NOT_GIVEN if how == "isMissing" else "given"
    return "not " * (predicate.get("booleanOperator") == "isNotIn") + " or ".join(stated)


def _predicates(parent: Element) -> list[Element]:
    return [child for child in parent.iterfind("{*}*") if _tag(child) in _PREDICATES]


def _only_predicate(node: Element) -> Element:
    if len(found := _predicates(node)) != 1:
        raise _bad(node, "a Node needs one predicate")
    return found[0]


def _tag(element: Element) -> str:
    return etree.QName(element).localname


def _bad(element: Element, why: str) -> BadDocument:
    return BadDocument(f"line {element.sourceline}: {why}")
