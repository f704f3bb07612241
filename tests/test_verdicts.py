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
