"""Formats or checks the given files, or all that git does not ignore. `./run` puts the tools on the PATH."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Each compiler finds these by itself, so the compile commands do not name them.
NATIVE_FLAGS = [
    f"-idirafter{ROOT}/.toolchain/native/include",
    "-Wno-unknown-warning-option",
    "-Wno-c2y-extensions",  # Arrow's macros use __COUNTER__.
]
WASM_FLAGS = [
    "--target=wasm32-unknown-emscripten",
    f"--sysroot={ROOT}/.cache/emscripten/sysroot",
    f"-isystem{ROOT}/.cache/emscripten/sysroot/include/compat",
]


def project_files(paths: list[Path]) -> list[Path]:
    for path in paths:
        if not path.exists():
            sys.exit(f"{path}: no such file or folder")
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    listing = subprocess.check_output([*command, *(path.resolve() for path in paths)], cwd=ROOT, text=True)
    return [Path(name) for name in listing.split("\0") if (ROOT / name).is_file()]


def run(command: list[str], files: list[Path]) -> bool:
    """Whether the command passed. Its output is held back, so that parallel runs do not interleave."""
    if not files:
        return True
    done = subprocess.run(
        [*command, *files], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if done.returncode != 0:
        print(done.stdout, end="", flush=True)
    return done.returncode == 0


def clang_tidy(files: list[Path], build_dir: Path, flags: list[str]) -> bool:
    """Headers are checked through the sources that include them."""
    database = json.loads((build_dir / "compile_commands.json").read_text())
    built = {Path(entry["file"]) for entry in database}
    sources = [file for file in files if file.suffix == ".cpp"]
    unbuilt = [file for file in sources if ROOT / file not in built]
    for file in unbuilt:
        print(f"{file}: not part of any CMake target")
    command = ["clang-tidy", "--quiet", f"-p={build_dir}", *(f"--extra-arg={flag}" for flag in flags)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda file: run(command, [file]), sorted(set(sources) - set(unbuilt))))
    return all(results) and not unbuilt


def mypy(files: list[Path]) -> bool:
    """A folder at a time, because scripts import their neighbours by bare name."""
    checked = [file for file in files if file.parts[0] != "tests"]
    folders = sorted({file.parent for file in checked})
    results = [run(["mypy"], [file for file in checked if file.parent == folder]) for folder in folders]
    return all(results)


def prepare(verb: str, files: list[Path]) -> bool:
    """Runs a verb of ./run that only some files need."""
    return not files or subprocess.run([ROOT / "run", *verb.split()]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["lint", "format"])
    parser.add_argument("--build-dir", type=Path, required=True)
    parser.add_argument("paths", type=Path, nargs="*")
    arguments = parser.parse_intermixed_args()

    files = project_files(arguments.paths)
    cpp = [file for file in files if file.suffix in {".cpp", ".hpp"}]
    python = [file for file in files if file.suffix in {".py", ".pyi"}]
    scripts = [file for file in files if file.suffix in {".js", ".ts"}]
    web = [file for file in scripts if file.is_relative_to("web")]
    styled = scripts + [
        file for file in files if file.suffix in {".css", ".html"} and file.is_relative_to("web")
    ]
    wasm = [file for file in cpp if file.is_relative_to("bindings/js")]
    native = [file for file in cpp if file not in wasm]
    if arguments.action == "format":
        results = {
            "prettier": prepare("npm", styled) and run(["prettier", "--write"], styled),
            "clang-format": run(["clang-format", "-i"], cpp),
            "ruff imports": run(["ruff", "check", "--select=I", "--fix"], python),
            "ruff format": run(["ruff", "format"], python),
        }
    else:
        results = {
            "clang-format": run(["clang-format", "--dry-run", "--Werror"], cpp),
            "ruff format": run(["ruff", "format", "--diff"], python),
            "ruff check": run(["ruff", "check"], python),
            "mypy": mypy(python),
            "clang-tidy": clang_tidy(native, Path(f"{arguments.build_dir}-lint"), NATIVE_FLAGS),
            # Some of the package's types are generated from the compiled core.
            "tsc": prepare("js", scripts + wasm),
            "web tsc": prepare("web npm", web) and run(["tsc", "--project"], [Path("web")] if web else []),
            "prettier": prepare("npm", styled) and run(["prettier", "--check"], styled),
            "eslint": run(["eslint", "--max-warnings=0"], scripts),
            "wasm clang-tidy": not wasm or clang_tidy(wasm, Path(f"{arguments.build_dir}-wasm"), WASM_FLAGS),
        }
    failed = [tool for tool, passed in results.items() if not passed]
    outcome = f"failed: {', '.join(failed)}" if failed else "ok"
    print(f"{arguments.action}: {len(cpp)} C++, {len(python)} Python, {len(scripts)} JS files: {outcome}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
