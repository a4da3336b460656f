"""Stores what a release writes and prints, for tests/compatibility.rs. Usage: make.py PARLOUR RELEASE

RELEASE.tar.gz gets inputs/ and the files that the group [store] of calls.txt makes from them.
RELEASE.jsonl gets the answers to the other groups, each of which starts from a copy of those files.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def groups() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in (HERE / "calls.txt").read_text().splitlines():
        if line.startswith("["):
            group = found[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            group.append(line)
    return found


def answer(program: Path, line: str, folder: Path) -> dict[str, object]:
    call, _, free = line.partition(" ~ ")
    call, _, typed = call.partition(" < ")
    args = shlex.split(call)
    typed = typed.replace(";", "\n")
    if args[0] == "read":
        status, output = 0, (folder / args[1]).read_text()
    else:
        done = subprocess.run([program, *args, "--json"], cwd=folder, input=typed, capture_output=True, text=True)
        status, output = done.returncode, done.stdout
        if status:
            print(f"{status}: {call}: {done.stderr.strip()}", file=sys.stderr)
    return {"args": args, "stdin": typed, "free": free.split(), "status": status, "json": json.loads(output or "null")}


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    program, release = Path(sys.argv[1]).resolve(), sys.argv[2]
    calls = groups()
    with tempfile.TemporaryDirectory() as scratch, (HERE / f"{release}.jsonl").open("w") as answers:
        stored = shutil.copytree(HERE / "inputs", Path(scratch, "store"))
        for line in calls.pop("store"):
            assert answer(program, line, stored)["status"] == 0, line
        (stored / "engine.log").unlink()
        with tarfile.open(HERE / f"{release}.tar.gz", "w:gz") as archive:
            archive.add(stored, ".", filter=anonymous)
        for group, lines in calls.items():
            folder = shutil.copytree(stored, Path(scratch, group))
            for line in lines:
                print(json.dumps({"group": group} | answer(program, line, folder), separators=(",", ":")), file=answers)


if __name__ == "__main__":
    main()
