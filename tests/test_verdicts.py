"""A verdict on a misheard name lasts as long as what was heard."""

import pytest

from meetscope import MeetscopeError
from tests.helpers import holding, meeting_with


@pytest.fixture
def ops(archive, tmp_path):
    meeting_with(archive, tmp_path, "We run it on cooper netties now.", name="Ops")
    return meeting_with(archive, tmp_path, "The field is dry.", name="Field")


def test_a_verdict_goes_with_its_meeting_and_with_no_other(ops):
    edit = ops.judge_hearing("Kubernetes", "cooper netties", is_so=False)
    ops.remove("Field")
    assert (ops.history(), ops.mentions("Kubernetes")) == ([edit], [])
    ops.remove("Ops")
    assert (ops.history(), holding(ops.folder, "netties")) == ([], [])


@pytest.mark.parametrize(("heard", "cause"), [("Field", "other words"), ("fealty", "Nobody says")])
def test_a_pair_that_could_not_hold_is_refused(ops, heard, cause):
    with pytest.raises(MeetscopeError, match=cause):
        ops.judge_hearing("field", heard, is_so=True)


def test_a_name_with_a_digit_is_confirmed_and_rejected(archive, tmp_path):
    meeting_with(archive, tmp_path, "The robot is called tractor free.", "A tractor stood idle.")
    archive.judge_hearing("Trakta3", "tractor free", is_so=True)
    assert [(one.said, one.misheard) for one in archive.mentions("trakta-3")] == [(0, 1)]
    archive.judge_hearing("Trakta 3", "tractor free", is_so=False)
    assert archive.mentions("Trakta3") == []
