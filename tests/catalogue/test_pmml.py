import shutil

import numpy as np
import pytest
from lxml import etree

from agents.catalogue.trees import pmml
from agents.catalogue.trees.pmml_import import BadDocument, from_pmml
from scenarios.car_city import UCI_ATTRIBUTES
from scenarios.evaluation.catalogue import METHODS, paths
from scenarios.evaluation.customers import zipf
from tests.catalogue.support import catalogue, even
from tests.shared import shared

AWKWARD = "name,finish,depth\n" + "".join(
    f'"{chr(65 + n % 26)} <{n}> & ""co""",{"?" if n % 9 == 0 else f"tone {n % 30}"},{n % 2 or ""}\n'
    for n in range(120)
)


@pytest.fixture(
    scope="module", params=[(m, c) for m in METHODS for c in ("cars", "awkward")], ids=str
)
def tree(request):
    method, which = request.param
    cars = shared("catalogues/automobile_imports85.csv").read_bytes()
    products = catalogue(cars, UCI_ATTRIBUTES) if which == "cars" else catalogue(AWKWARD)
    return METHODS[method](products, zipf(products, np.random.default_rng(0)), None)


@pytest.fixture(scope="module")
def scorer():
    if shutil.which("java") is None:
        pytest.skip("needs Java (Debian: default-jre-headless)")
    from pypmml import Model

    yield Model
    Model.close()


def test_the_document_is_valid(tree):
    schema = etree.XMLSchema(etree.parse(shared("schemas/pmml/pmml-4-4-1.xsd")))
    schema.assertValid(etree.fromstring(pmml.to_pmml(tree)))


def test_an_outside_scorer_reaches_each_products_own_leaf(tree, scorer):
    model, products = scorer.fromString(pmml.to_pmml(tree)), tree.catalogue
    for row, key in enumerate(products.keys):
        record = {
            name: (a.texts or a.numbers)[a.codes[row]]
            for name, a in pmml.fields_of(products).items()
            if a.codes[row] != a.missing
        }
        assert model.predict(record | {pmml.PRODUCT: key})["shopfolk:node"] == key


def test_the_document_alone_gives_the_same_dialogue(tree):
    read = from_pmml(pmml.to_pmml(tree), tree.catalogue, even(tree.catalogue))
    assert paths(read) == paths(tree)


def test_another_programs_tree_gets_labels_and_loses_no_product():
    products = catalogue("name,make,price\na,toyota,1\nb,honda,6000\nc,honda,9500\nd,kia,7\n")
    read = from_pmml(shared("schemas/examples/valid.pmml").read_text(), products, even(products))
    assert paths(read) == [
        ["make: toyota or alfa romeo"],
        ["make: honda", "price: 5000 and up and under 9000"],
        ["make: honda", "more", "c"],
        ["more", "d"],
    ]


@pytest.mark.parametrize(
    ("node", "why"),
    [
        ("<Node", "not XML"),
        ("<Node/>", "needs one predicate"),
        ('<Node><SimplePredicate field="x" operator="equal" value="1"/></Node>', "no attribute x"),
        ('<Node><SimplePredicate field="depth" operator="equal" value="a"/></Node>', "numbers"),
    ],
)
def test_a_document_that_does_not_fit_is_refused(node, why):
    products = catalogue(AWKWARD)
    with pytest.raises(BadDocument, match=why):
        from_pmml(
            f"<PMML><TreeModel><Node>{node}</Node></TreeModel></PMML>", products, even(products)
        )
