import pytest

import ctxmode

PAY = '''\
"""Payments."""

import time


class Gateway:
    """Talks to the card network."""

    def charge(self, card, amount):
        receipt = self.network.authorise(card, amount)
        self.ledger.post(receipt)
        return receipt

    def refund(self, receipt):
        self.network.reverse(receipt)
        self.ledger.reverse(receipt)


def backoff(attempt):
    delay = 2**attempt
    time.sleep(delay)
    return delay
'''

SHOP = {
    "src/pay.py": PAY,
    "src/mail.py": "def send_newsletter(readers):\n    return [reader.inbox for reader in readers]\n",
    "docs/risk-v1.md": "# Risk\n\nScreen every card on the blacklist.\n\n## Appeals\n\nWrite in.\n",
    "docs/risk-v2.md": "# Scoring\n\nA model gives each attempt a number from 0 to 100.\n",
    "tests/test_pay.py": "def test_charge(gateway):\n    assert gateway.charge('card', 5)\n",
}


@pytest.fixture(scope="session")
def shop_files():
    return SHOP


@pytest.fixture
def shop(folder):
    return folder.commit(SHOP)


@pytest.fixture
def project(shop):
    with ctxmode.open(shop.root) as project:
        yield project


@pytest.fixture
def session(project):
    return project.session()


@pytest.fixture
def look(session):
    """Assemble, and return the items by id."""
    return lambda task="newsletter", **flags: {
        item.id: item for item in session.assemble(task, **flags).items
    }
