"""Checks that crates depend only down the layers of docs/architecture.md, and that no modules import in a circle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def upward_arrows() -> Iterator[str]:
    rows = re.findall(r"^\| [\w ]+ \| (`[^|]*`) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    depth = {crate: index for index, row in enumerate(rows) for crate in re.findall(r"`(\w+)`", row)}
    for folder in (ROOT / "crates").iterdir():
        manifest = (ROOT if folder.name == "cli" else folder) / "Cargo.toml"
        dependencies = manifest.read_text().partition("\n[dependencies]")[2].partition("\n[")[0]
        for below in re.findall(r"^parlour-(\w+)", dependencies, re.MULTILINE):
            if depth[below] < depth[folder.name]:
                yield f"{folder.name} depends on {below}, which is above it"


def source(path: Path) -> str:
    return re.sub(r"//.*", "", path.read_text().partition("#[cfg(test)]\nmod tests {")[0])


def circles(parent: Path, prefixes: str) -> Iterator[str]:
    """Among the modules that the file `parent` declares. A name that it re-exports counts as its module's."""
    text, homes = source(parent), {}
    modules = set(re.findall(r"(?<!test\)\]\n)^(?:pub\S* )?mod (\w+);", text, re.MULTILINE))
    for exports in re.findall(r"^(?:pub\S* )?use ([^;]*);", text, re.MULTILINE):
        for module, names in re.findall(r"(\w+)::(\{[^}]*\}|\w+(?:::\w+)*)", exports.replace("self::", "")):
            homes |= dict.fromkeys(re.findall(r"\w+", names), module) if module in modules else {}
    imports = {}
    for module in modules:
        path, named = parent.parent / module, set()
        files = [file for file in path.rglob("*.rs") if "tests" not in str(file.relative_to(path))] or [
            path.with_suffix(".rs")
        ]
        for file in files:
            reach = prefixes + ("|super" if file.parent == parent.parent or file == path / "mod.rs" else "")
            for names in re.findall(rf"\b(?:{reach})::(\{{[^}}]*\}}|\w+)", source(file)):
                named |= {homes.get(name, name) for name in re.findall(r"(?<![:\w])\w+", names)}
        imports[module] = named & modules - {module}
        if path.is_dir():
            yield from circles(path / "mod.rs", f"crate::{module}")
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        yield f"{parent.parent.relative_to(ROOT)}: {' -> '.join(reversed(error.args[1]))}"


if __name__ == "__main__":
    roots = [*ROOT.glob("crates/*/src/lib.rs"), ROOT / "crates/cli/lib.rs"]
    sys.exit("\n".join([*upward_arrows(), *(circle for root in roots for circle in circles(root, "crate"))]) or None)
