"""The wheel, away from the checkout; and the manual, against the commands."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from itertools import chain

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from typer.main import get_command

from meetscope.assets import SAMPLE
from meetscope.commands.cli import command_line
from tests.helpers import ROOT, get, require, run, serving, write

MANUAL = "\n".join(
    path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
)


def test_the_wheel_runs_in_a_clean_environment_beside_a_users_own_modules(tmp_path):
    def call(*command, **options):
        return subprocess.run(command, capture_output=True, text=True, **options)

    call(
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        ROOT,
        check=True,
    )
    wheel = next(tmp_path.glob("*.whl"))
    with zipfile.ZipFile(wheel) as packed:
        assert {re.split("[/-]", name)[0] for name in packed.namelist()} == {"meetscope"}
        assert "meetscope/py.typed" in packed.namelist()
    venv.create(clean := tmp_path / "clean", symlinks=True)
    python, command = clean / "bin/python", clean / "bin/meetscope"
    install = ["pip", "install", "--python", python, "--constraint", ROOT / "constraints.txt"]
    installed = call(sys.executable, "-m", "uv", *install, wheel)
    require(installed.returncode == 0, f"needs the package index: {installed.stderr[-300:]}")

    work = tmp_path / "work"
    for name in ("meeting", "app", "pages", "assets", "indexing"):
        write(work / f"{name}.py", "raise SystemExit('a module of the user was imported')")
    env = {"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "PYTHONPATH": str(work)}
    with serving([command, "demo"], env, cwd=work) as address:
        assert get(address).status == 200
    script = "import meetscope; a = meetscope.Archive.sample(); print(a.meeting(a.search('coin cell')[0].meeting).recording)"
    assert call(python, "-c", script, env=os.environ | env, cwd=work).stdout.startswith(str(clean))


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = dict(
        re.fullmatch(r"([\w.-]+)==([\w.]+)", line).groups() for line in lines if line[0] != "#"
    )
    pins = {canonicalize_name(name): version for name, version in pins.items()}
    for wanted in map(
        Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())
    ):
        if wanted.name != "meetscope":
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_every_command_and_option_is_in_the_manual():
    for name, command in get_command(command_line()).commands.items():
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
