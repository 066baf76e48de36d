"""Checks the floors of docs/architecture.md: who may use whom, the cycles among modules, and who names a world."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

# A part uses only those of earlier floors. Each world stands on the floor `WORLD`.
WORLD = "worlds"
FLOORS = [
    ["lang"],
    ["runtime", "evolve"],
    ["files"],
    ["world", "lsp"],
    ["interop"],
    [WORLD, "view"],
    ["engine"],
    ["methods"],
    ["link"],
    ["workbench"],
    ["sparrer"],
    ["python", "c", "compare", "bench", "fuzz"],
]
MAY_NAME_WORLDS = ["link", "sparrer", "bench", "fuzz"]
LIST_OF_WORLDS = Path("src/worlds.rs")
MOST_LINES_IN_SRC = 5000
MOST_MODULES_IN_A_CYCLE = 5
# With the worlds' own names, these are the words that give one away.
WORDS_OF_WORLDS = ["wolf", "sheep", "herd", "fighter", "soldiers?", "civilians?", "squad"]
# It uses only what a user's world can. Its name is a common word, so that gives it away only as a text or a crate.
PROOF_OF_CONTRACT = "ground"
# Hidden members of the contract whose names public ones have too.
ALSO_PUBLIC = {"seat", "status", "tick_limit"}
# ACMI's own tags are capitalised, and are not ours to rename.
FORMAT_TAG = re.compile(r'"[^"\n]*\b(Air|Fighter)\b[^"\n]*"')


def source_of(path: Path) -> str:
    """Without its tests."""
    return "" if path.stem == "tests" else path.read_text().split("#[cfg(test)]\nmod tests {")[0]


def crate_faults(worlds: list[str]) -> Iterator[str]:
    printed = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"])
    floors = {name: height for height, names in enumerate(FLOORS) for name in names}
    floors |= dict.fromkeys(worlds, floors[WORLD])
    for package in json.loads(printed)["packages"]:
        own = package["name"].removeprefix("sparrer-")
        uses = [it["name"] for it in package["dependencies"] if it.get("path") and it["kind"] != "dev"]
        for used in (name.removeprefix("sparrer-") for name in uses):
            if floors[used] >= floors[own] or (used in worlds and own not in MAY_NAME_WORLDS):
                yield f"{own} must not use {used}"


def first_names(tree: str) -> list[str]:
    """Of `a::b` or of `{a::{b, c}, d}`."""
    inner = tree.removeprefix("{").removesuffix("}") if tree.startswith("{") else tree
    while (flatter := re.sub(r"\{[^{}]*\}", "", inner)) != inner:
        inner = flatter
    return [part.strip().split("::")[0] for part in inner.split(",")]


def uses_among_modules(folder: Path) -> dict[str, set[str]]:
    """By top-level module. A name that the crate's root passes on counts for the module that it comes from."""
    files = {path: path.relative_to(folder).parts for path in folder.rglob("*.rs") if path != folder / "lib.rs"}
    uses: dict[str, set[str]] = {parts[0].removesuffix(".rs"): set() for parts in files.values()}
    homes = {name: name for name in uses}
    for module, names in re.findall(r"use (\w+)::([^;]+);", source_of(folder / "lib.rs")):
        homes |= {name: module for name in re.findall(r"\w+", names) if module in uses and name not in uses}
    for path, parts in files.items():
        code = re.sub(r"//.*", "", source_of(path))
        root = "crate|" + "::".join(["super"] * (len(parts) - (path.name == "mod.rs")))
        for tree in re.findall(rf"(?<!:)\b(?:{root})::(\{{[^;]*\}}|\w+)", code):
            uses[parts[0].removesuffix(".rs")] |= {homes[name] for name in first_names(tree) if name in homes}
    return uses


def cycle_faults(folder: Path) -> Iterator[str]:
    reach = uses_among_modules(folder)
    for middle in reach:
        for reached in reach.values():
            reached |= reach[middle] if middle in reached else set()
    for cycle in {tuple(sorted(other for other in reach[one] if one in reach[other])) for one in reach}:
        if len(cycle) > MOST_MODULES_IN_A_CYCLE:
            yield f"in {folder}, {len(cycle)} modules form a cycle: {', '.join(cycle)}"


def naming_faults(worlds: list[str]) -> Iterator[str]:
    names = [f'["`]{name}["`]|sparrer_{name}' if name == PROOF_OF_CONTRACT else name for name in worlds]
    word = re.compile(rf"(?<![a-z])({'|'.join(names + WORDS_OF_WORLDS)})(?![a-z])", re.IGNORECASE)
    folders = ["src", "crates", "python/src", ":!crates/link", ":!*/tests/*"]
    for path in map(Path, subprocess.check_output(["git", "ls-files", *folders], text=True).splitlines()):
        if path.suffix in (".rs", ".js") and path != LIST_OF_WORLDS:
            for number, line in enumerate(source_of(path).splitlines(), 1):
                if found := word.search(FORMAT_TAG.sub("", line) if "interop" in path.parts else line):
                    yield f"{path}:{number} names a built-in world, with `{found[0]}`"


def contract_faults() -> Iterator[str]:
    def code_of(paths: Iterable[Path]) -> str:
        return re.sub(r"//.*", "", "\n".join(source_of(path) for path in paths if "tests" not in path.parts))

    def names_from(crates: str, code: str) -> set[str]:
        return set(re.findall(r"\w+", " ".join(re.findall(rf"sparrer_(?:{crates})::(\{{[^}}]*\}}|\w+)", code))))

    own = code_of(Path(WORLD, PROOF_OF_CONTRACT, "src").rglob("*.rs"))
    exported = names_from("world|lang", source_of(Path("src/lib.rs")).split("#[doc(hidden)]")[0])
    for name in sorted(names_from("world|lang|runtime", own) - exported):
        yield f"{PROOF_OF_CONTRACT} uses `{name}`, which `sparrer` does not export"
    contract = code_of([*Path("crates/world/src").rglob("*.rs"), *Path("crates/runtime/src").glob("*.rs")])
    hidden = re.findall(r"#\[doc\(hidden\)\]\s*(?:pub )?(?:fn )?(\w+)[(:]", contract)
    for block in re.findall(r"#\[doc\(hidden\)\]\nimpl.*?\n}", contract, re.DOTALL):
        hidden += re.findall(r"pub fn (\w+)", block)
    for name in sorted(set(hidden) - ALSO_PUBLIC):
        is_its_own = re.search(rf"(pub |fn |let |^ +){name}[(:]", own, re.MULTILINE)
        if re.search(rf"\.{name}\b", own) and not is_its_own:
            yield f"{PROOF_OF_CONTRACT} uses `{name}`, which the contract hides"


def faults() -> Iterator[str]:
    worlds = [folder.name for folder in Path(WORLD).iterdir()]
    yield from crate_faults(worlds)
    for folder in [Path("src"), *Path().glob("crates/*/src"), *Path(WORLD).glob("*/src")]:
        yield from cycle_faults(folder)
    yield from naming_faults(worlds)
    yield from contract_faults()
    if (lines := sum(len(path.read_text().splitlines()) for path in Path("src").rglob("*.rs"))) > MOST_LINES_IN_SRC:
        yield f"src has {lines} lines, and may have {MOST_LINES_IN_SRC}"


sys.exit("\n".join(faults()) or None)
