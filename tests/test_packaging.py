"""The wheel, away from the checkout; and the manual, against the commands."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile

from typer.main import get_command

from meetscope.assets import SAMPLE
from meetscope.commands.cli import cli
from tests.helpers import ROOT, get, run, serving, write

MANUAL = "\n".join(
    path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
)


def test_the_wheel_runs_the_demo(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"meetscope"}
    env = {"XDG_CACHE_HOME": tmp_path, "HF_HUB_OFFLINE": 1}
    with serving([sys.executable, "-m", "meetscope", "demo"], env, cwd=installed) as address:
        assert get(address).status == 200
    assert str(installed) in run("list", "--json", archive=tmp_path / "meetscope/sample").stdout


def test_every_command_and_option_is_in_the_manual():
    for name, command in get_command(cli).commands.items():
        assert f"meetscope {name}" in MANUAL
        for parameter in command.params:
            if parameter.opts[0].startswith("--") and not parameter.hidden:
                assert parameter.opts[0] in MANUAL


def test_the_manuals_examples_run(tmp_path):
    for path in SAMPLE.glob("*Rider privacy*"):
        shutil.copy(path, write(tmp_path / "Meetings" / path.name, ""))
    write(tmp_path / "terms.csv", "Halloran,hollow ran")
    examples = re.findall(r"^\$ meetscope (.*)", MANUAL, re.MULTILINE)
    assert len(examples) > 8
    for example in examples:
        result = run(*shlex.split(example), archive=tmp_path / "archive", cwd=tmp_path)
        assert result.stdout or not example.startswith(("search", "list")), example
