import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOWN = (
    "import madding; s = madding.Simulation('town', agents=1000, seed=7); s.step(50); print(s.summary()['state_hash'])"
)


def output(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def wheel(root):
    (built,) = (root / "target/python/wheels").glob("*-abi3-*.whl")
    return built


def git_url(root):
    """A repository of the files as they are now, committed or not."""
    clone = Path("repository").absolute()
    for name in output("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=root).splitlines():
        if (root / name).exists():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, clone / name)
    for line in ["init -q", "add -A", "-c user.name=test -c user.email=test@localhost commit -qm all"]:
        output("git", *line.split(), cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=pytest.mark.slow)])
def test_a_fresh_environment_runs_a_town_to_the_hash_of_the_command(source, root, target, command):
    output(sys.executable, "-m", "venv", "fresh")
    # So that the dependencies are not compiled again, and madding itself quickly.
    options = "--features madding/default,madding/host-device --config profile.dev.package.madding.opt-level=0"
    shared = {"CARGO_TARGET_DIR": str(target), "MATURIN_PEP517_ARGS": f"--profile dev {options}"}
    output("fresh/bin/pip", "install", source(root), env=os.environ | shared)
    command("run town --agents 1000 --seed 7 --seconds 5 --out out")
    assert (
        output("fresh/bin/python", "-I", "-c", TOWN) == json.loads(Path("out/summary.json").read_text())["state_hash"]
    )


def test_the_stubs_are_those_of_the_native_module_and_reach_a_users_type_checker():
    output(sys.executable, "-m", "mypy.stubtest", "madding._native")
    Path("user.py").write_text("import madding\nmadding.Simulation('town').step('ten')\n")
    checked = subprocess.run([sys.executable, "-m", "mypy", "user.py"], capture_output=True, text=True, check=False)
    assert 'incompatible type "str"; expected "int"' in checked.stdout
