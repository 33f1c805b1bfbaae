"""The examples in docstrings and in the manual run."""

import doctest
import pickle
import pkgutil
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import clfold

ROOT = Path(__file__).parents[2]
MODULES = [
    each.name
    for each in pkgutil.walk_packages(clfold.__path__, "clfold.")
    if "._libraries." not in each.name  # which import libraries that may be absent
]


def test_docstrings(tmp_path):
    names = {"clfold": clfold, "np": np, "pickle": pickle, "folder": tmp_path}
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    for name in ["clfold", *MODULES]:
        for test in finder.find(import_module(name), globs=dict(names)):
            runner.run(test)
    assert runner.failures == 0 and runner.tries > 30


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_pages(page):
    text = (ROOT / page).read_text().replace("```", "")
    runner = doctest.DocTestRunner()
    runner.run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert runner.failures == 0 and runner.tries > 2


def test_every_public_name_has_a_docstring_and_pickles():
    for name in clfold.__all__:
        public = getattr(clfold, name)
        assert public.__doc__ and pickle.loads(pickle.dumps(public)) is public
