#!/usr/bin/env python3
"""Builds the release archive for one target, with its licences and its checksum."""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
SHIPPED = [
    "README.md",
    "CHANGELOG.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "LICENSE-UNIFONT",
]
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
HEADING = """\
Arcade is built with Rust's standard library (MIT OR Apache-2.0) and the libraries below.
Each is followed by the notices that it comes with. Their source is on crates.io.
"""

Package = dict[str, Any]


def cargo(*args: str) -> str:
    done = subprocess.run(
        ["cargo", *args, "--locked"],
        check=False,
        cwd=PROJECT,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    if done.returncode != 0:
        raise SystemExit(f"cargo {args[0]} failed, so there is no archive.")
    return done.stdout


def libraries(packages: list[Package], target: str) -> list[Package]:
    """The other people's crates that end up in the program, or in its browser client."""
    tree = cargo(
        "tree",
        "--package=arcade",
        f"--target={target}",
        "--edges=normal",
        "--prefix=none",
    ) + cargo(
        "tree",
        "--package=arcade-client",
        "--features=screens",
        "--target=wasm32-unknown-unknown",
        "--edges=normal",
        "--prefix=none",
    )
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    return [
        p for p in packages if p["source"] and (p["name"], f"v{p['version']}") in used
    ]


def notices(packages: list[Package]) -> str:
    """Every licence file of every crate. A text that comes again is named, not repeated."""
    parts = [HEADING]
    first_seen: dict[str, str] = {}
    for package in packages:
        folder = Path(package["manifest_path"]).parent
        authors = "".join(f"\nBy {author}" for author in package["authors"])
        parts.append(f"{'=' * 79}\n{folder.name}: {package['license']}{authors}\n")
        for file in sorted(
            f for f in folder.rglob("*") if NOTICE.match(f.name) and f.is_file()
        ):
            name = file.relative_to(folder.parent).as_posix()
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            first = first_seen.setdefault(text, name)
            parts.append(
                f"--- {name}\n{text if first == name else f'The same as {first}.'}\n"
            )
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "target", help="a Rust target, such as x86_64-unknown-linux-gnu"
    )
    parser.add_argument(
        "--out", type=Path, default=PROJECT / "target" / "dist", metavar="FOLDER"
    )
    args = parser.parse_args()
    target: str = args.target
    out: Path = args.out.resolve()
    is_windows = "windows" in target

    cargo("build", "--release", "--package=arcade", f"--target={target}")
    metadata = json.loads(cargo("metadata", "--format-version=1"))
    version = next(p["version"] for p in metadata["packages"] if p["name"] == "arcade")
    built = Path(metadata["target_directory"], target, "release")
    name = f"arcade-{version}-{target}"

    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging, name)
        shutil.copytree(PROJECT / "docs", folder / "docs")
        shutil.copy(built / ("arcade.exe" if is_windows else "arcade"), folder)
        for file in SHIPPED:
            shutil.copy(PROJECT / file, folder)
        text = notices(libraries(metadata["packages"], target))
        (folder / "LICENSE-THIRD-PARTY").write_text(text, encoding="utf-8")
        kind = "zip" if is_windows else "gztar"
        archive = Path(shutil.make_archive(str(out / name), kind, staging, name))

    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    print(archive)


if __name__ == "__main__":
    main()
