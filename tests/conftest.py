import tarfile

import pytest
from hypothesis import settings

from meetscope import Archive
from meetscope.assets import SAMPLE
from meetscope.language.encoder import load_encoder
from meetscope.language.models import ModelUnavailableError
from tests.helpers import SHARED, add, require, vtt, write

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture
def orchard(archive, tmp_path):
    add(archive, write(tmp_path / "calls" / "Orchard 2026-03-02.vtt", vtt()))
    return archive.meetings()[0]


@pytest.fixture(scope="session")
def encoder():
    try:
        return load_encoder()
    except ModelUnavailableError as error:
        return require(False, str(error))


@pytest.fixture(scope="session")
def sample(tmp_path_factory, encoder):
    """The sample archive with every analysis. Tests must not change it."""
    archive = Archive(tmp_path_factory.mktemp("sample"))
    add(archive, SAMPLE)
    archive.analyse()
    return archive


def _unpacked(corpus, wanted, folder):
    packed = SHARED / "corpora" / f"{corpus}.tar.xz"
    require(packed.exists(), f"needs the {corpus.upper()} corpus in ../shared/corpora")
    with tarfile.open(packed) as tar:
        for member in tar:
            if any(name in member.name for name in wanted):
                tar.extract(member, folder, filter="data")
    return folder / corpus


@pytest.fixture(scope="session")
def icsi(tmp_path_factory):
    return _unpacked(
        "icsi", ["Bmr00", "Bed00", "Bro00", "preambles"], tmp_path_factory.mktemp("corpus")
    )


@pytest.fixture(scope="session")
def ami(tmp_path_factory):
    return _unpacked("ami", ["words/ES2004a", "meetings.xml"], tmp_path_factory.mktemp("corpus"))


@pytest.fixture(autouse=True)
def small_speech_models(monkeypatch):
    """So that no test that comes across a recording downloads the large defaults."""
    monkeypatch.setenv("MEETSCOPE_SPEECH_MODEL", "openai/whisper-tiny")
    monkeypatch.setenv("MEETSCOPE_SPEAKER_MODEL", "none")
