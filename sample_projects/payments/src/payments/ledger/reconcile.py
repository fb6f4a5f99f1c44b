"""Compare our books with the provider's daily statement."""

import csv
from collections import Counter
from dataclasses import dataclass

from payments.ledger.book import SALES, Ledger


@dataclass(frozen=True)
class Mismatch:
    payment_id: str
    ours: int
    theirs: int


def reconcile(ledger: Ledger, statement_csv: str) -> list[Mismatch]:
    """逐笔对账，返回金额不一致的支付。依赖 Ledger.record_capture 写入的销售分录。"""
    ours: Counter[str] = Counter()
    for entry in ledger.entries:
        if entry.credit == SALES:
            ours[entry.reference] += entry.amount.minor
    theirs: Counter[str] = Counter()
    for row in csv.DictReader(statement_csv.splitlines()):
        theirs[row["charge"]] += int(row["amount"])
    return [
        Mismatch(key, ours[key], theirs[key]) for key in sorted(ours | theirs) if ours[key] != theirs[key]
    ]
