"""The examples in the manual and the docstrings print what they show."""

import doctest
import re
from pathlib import Path

import pytest

import nqueens

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def run(text, name, names):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    failed, attempted = runner.run(doctest.DocTestParser().get_doctest(text, names, name, None, 0))
    assert attempted > 0
    assert failed == 0


@pytest.mark.parametrize("name", nqueens.__all__)
def test_docstrings(name):
    run(getattr(nqueens, name).__doc__, name, dict(vars(nqueens)))


def test_the_docstring_of_the_package():
    run(nqueens.__doc__, "nqueens", {})


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    run("\n".join(re.findall(r"```pycon\n(.*?)```", MANUAL.read_text(), re.DOTALL)), MANUAL.name, {})
    assert (tmp_path / "heat-map.png").stat().st_size > 10_000
