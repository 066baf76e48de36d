"""Checks what a stranger would install, short of building it again. Its arguments are the wheel and the sdist."""

import json
import subprocess
import sys
import tarfile
import zipfile


def printed(*words: str) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


packages = json.loads(printed("cargo", "metadata", "--no-deps", "--format-version=1"))["packages"]
programs = [target["name"] for package in packages for target in package["targets"] if "bin" in target["kind"]]
assert programs == ["sparrer"], f"`cargo install --git` would need a package's name, because of {programs}"

with zipfile.ZipFile(sys.argv[1]) as wheel:
    names = {name.rsplit("/", 1)[-1]: name for name in wheel.namelist()}
    assert {"LICENSE-MIT", "LICENSE-APACHE", "py.typed", "_core.pyi"} <= names.keys(), names
    assert "# Sparrer\n" in wheel.read(names["METADATA"]).decode(), "the wheel lacks the README"

with tarfile.open(sys.argv[2]) as sdist:
    packed = {name.split("/", 1)[-1] for name in sdist.getnames()}
apart = [":!bench", ":!bindings", ":!fuzz"]
needed = printed("git", "ls-files", "src", "crates", "worlds", "python", "*.toml", "Cargo.lock", "LICENSE-*", *apart)
assert not (missing := set(needed.splitlines()) - packed), f"the sdist lacks {missing}"
