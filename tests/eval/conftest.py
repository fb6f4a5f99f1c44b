import json
from contextlib import closing

import pytest

from ctxmode._engine.workspace import Workspace
from ctxmode._eval.cases import CaseFile
from ctxmode._eval.running import evaluate

FILES = {
    "pay.py": (
        'def charge(card):\n    """Charge a card."""\n    return card.debit()\n\n\n'
        'def zebra():\n    """Count the stripes."""\n    return 7\n'
    ),
    "docs/shipping.md": "# Shipping\n\nParcels leave the warehouse within 14 days.\n",
}


@pytest.fixture
def workspace(folder):
    with closing(Workspace(folder.commit(FILES).root)) as workspace:
        yield workspace


@pytest.fixture
def write_cases(folder):
    def write(*cases):
        folder.write({"cases.jsonl": "".join(json.dumps(case) + "\n" for case in cases)})
        return folder.root / "cases.jsonl"

    return write


@pytest.fixture
def measure(workspace, write_cases):
    """The result of one case."""

    def measure(**case):
        file = CaseFile(write_cases(case))
        workspace.refresh()
        return evaluate(workspace, file)["auto"][0]

    return measure
