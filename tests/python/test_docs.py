"""The examples in docstrings and in the manual run."""

import doctest
import os
import pickle
import pkgutil
import re
import subprocess
import sysconfig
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


def shell(command):
    path = f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    print(subprocess.check_output(command, shell=True, text=True, env=environment), end="")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/many.md", "docs/recipes.md"])
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^```.*", "", (ROOT / page).read_text())
    text = re.sub(r"(?m)^\$ (.*)", lambda line: f">>> shell({line[1]!r})", text)
    runner = doctest.DocTestRunner()
    runner.run(doctest.DocTestParser().get_doctest(text, {"shell": shell}, page, page, 0))
    assert runner.failures == 0 and runner.tries > 2


def test_every_public_name_has_a_docstring_and_pickles():
    for name in clfold.__all__:
        public = getattr(clfold, name)
        assert public.__doc__ and pickle.loads(pickle.dumps(public)) is public
