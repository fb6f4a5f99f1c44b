from datetime import date

from payments.disputes.cases import Dispute, needing_attention


def test_overdue_disputes_are_left_out_and_urgent_ones_lead():
    overdue, urgent, later = (Dispute("pay_1", "not_received", date(2025, 5, day)) for day in (1, 8, 15))
    assert needing_attention([later, overdue, urgent], date(2025, 5, 20)) == [urgent, later]
