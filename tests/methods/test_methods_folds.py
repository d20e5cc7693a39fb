from paraph.methods import CalibratedMethod
from paraph.methods.calibrated import fingerprint
from paraph.methods.tolerance import Tolerance
from paraph.synthesis import Writer


def test_a_fit_that_saw_one_of_a_writers_signatures_has_seen_the_writer():
    signatures = Writer(1).signatures(3)
    first, last = ({fingerprint(each)} for each in signatures[::2])
    tainted, clean = (CalibratedMethod(Tolerance(), fitted_on=frozenset(s)) for s in (last, ()))
    whole = CalibratedMethod(Tolerance(), fitted_on=frozenset(first | last), folds=(tainted, clean))
    assert whole.unseen_by(signatures) is clean
    assert tainted.unseen_by(signatures) is None
