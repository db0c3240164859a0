"""Writes a tree as PMML 4.4. A scorer takes the first child that is true, as a shopper does."""

from itertools import count

import numpy as np
from lxml import etree

from agents.catalogue.products.attributes import Attribute, Rows
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.trees.classes import CLASSES, major, popularity_classes
from agents.catalogue.trees.tree import Answer, Tree
from ontology.content import one_line

NAMESPACE = "http://www.dmg.org/PMML-4_4"
# The colon keeps them apart from a catalogue's own columns.
PRODUCT, TITLE, TARGET = "shopfolk:product", "shopfolk:title", "shopfolk:popularity"
Element = etree._Element


def fields_of(catalogue: Catalogue) -> dict[str, Attribute]:
    fields = {one_line(attribute.column): attribute for attribute in catalogue.attributes}
    return fields | ({TITLE: catalogue.titles} if catalogue.titles else {})


def to_pmml(tree: Tree) -> str:
    """Each product has a leaf whose id is its key. A child that is always true is "more"."""
    fields = fields_of(tree.catalogue)
    document = etree.Element(f"{{{NAMESPACE}}}PMML", version="4.4", nsmap={None: NAMESPACE})
    _add(
        _add(document, "Header", description="A personal catalogue"), "Application", name="Shopfolk"
    )
    dictionary = _add(document, "DataDictionary")
    model = _add(
        document,
        "TreeModel",
        functionName="classification",
        splitCharacteristic="multiSplit",
        missingValueStrategy="none",
        noTrueChildStrategy="returnLastPrediction",
    )
    schema = _add(model, "MiningSchema")
    for name in (*fields, PRODUCT, TARGET):
        numeric = name in fields and fields[name].numbers
        optype, kind = ("continuous", "double") if numeric else ("categorical", "string")
        field = _add(dictionary, "DataField", name=name, optype=optype, dataType=kind)
        _add(schema, "MiningField", name=name, usageType="target" if name == TARGET else "active")
    for name in CLASSES:
        _add(field, "Value", value=name)
    output = _add(model, "Output")
    for name, feature in (("shopfolk:class", "predictedValue"), ("shopfolk:node", "entityId")):
        _add(output, "OutputField", name=name, feature=feature, dataType="string")
    _add_nodes(model, tree, {attribute: name for name, attribute in fields.items()})
    return etree.tostring(document, encoding="unicode", pretty_print=True)


def _add_nodes(model: Element, tree: Tree, fields: dict[Attribute, str]) -> None:
    keys, classes, numbers = tree.catalogue.keys, popularity_classes(tree.weights), count(1)

    def add(parent: Element, rows: Rows | list[int], leaf: bool = False) -> Element:
        id_ = keys[rows[0]] if leaf else str(next(numbers))
        score = CLASSES[major(classes[rows])]
        return _add(parent, "Node", id=id_, score=score, recordCount=str(len(rows)))

    _add(root := add(model, tree.root.rows), "True")
    waiting = [(tree.root, root)]
    while waiting:
        node, element = waiting.pop()
        for row in node.question.named:
            _compare(add(element, [row], leaf=True), PRODUCT, "equal", keys[row])
        for answer in node.question.answers:
            child = add(element, answer.node.rows, leaf := len(answer.node.rows) == 1)
            _add(child, "Extension", name="label", value=answer.condition.label)
            _add_predicate(child, answer, fields[answer.condition.attribute])
            waiting += [] if leaf else [(answer.node, child)]
        if rest := node.question.rest:
            _add(child := add(element, rest.rows), "True")
            waiting.append((rest, child))


def _add_predicate(parent: Element, answer: Answer, field: str) -> None:
    condition, attribute = answer.condition, answer.condition.attribute
    if condition.bounds:
        low, high = condition.bounds
        if low is not None and high is not None:
            parent = _add(parent, "CompoundPredicate", booleanOperator="and")
        for operator, bound in (("greaterOrEqual", low), ("lessThan", high)):
            if bound is not None:
                _compare(parent, field, operator, repr(bound))
    elif condition.first == attribute.missing:
        _add(parent, "SimplePredicate", field=field, operator="isMissing")
    else:
        values = attribute.texts or attribute.numbers
        codes = np.unique(attribute.codes[answer.node.rows])
        _add_membership(parent, field, [str(values[code]) for code in codes])


def _add_membership(parent: Element, field: str, values: list[str]) -> None:
    """Scorers differ on escapes within an Array, so values that need one are compared singly."""
    if len(values) > 1 and not any('"' in value or "\\" in value for value in values):
        among = _add(parent, "SimpleSetPredicate", field=field, booleanOperator="isIn")
        array = _add(among, "Array", type="string", n=str(len(values)))
        array.text = " ".join(f'"{value}"' for value in values)
        return
    if len(values) > 1:
        parent = _add(parent, "CompoundPredicate", booleanOperator="or")
    for value in values:
        _compare(parent, field, "equal", value)


def _compare(parent: Element, field: str, operator: str, value: str) -> None:
    _add(parent, "SimplePredicate", field=field, operator=operator, value=value)


def _add(parent: Element, tag: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}", attributes)
