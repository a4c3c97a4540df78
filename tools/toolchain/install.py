"""Installs one part of the toolchain into .toolchain/PART, from the pins in PART.txt beside this file.

This runs on the machine's own Python, so it needs only the standard library.
"""

import fcntl
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TOOLCHAIN = ROOT / ".toolchain"
# Parts that the Python of `native` makes: environments, and plain folders of packages.
ENVIRONMENTS = {"python", "extension", "ray", "consumers"}
FOLDERS = {"references", "arrow"}
# What a part's installing outdates. The newest Python reads three other parts' lists.
DEPENDENTS = {"native": ENVIRONMENTS | FOLDERS} | {part: {"newest-python"} for part in FOLDERS | {"python"}}
RATTLER = "py-rattler==0.30.2"


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> None:
    # pip would take what is on the caller's PYTHONPATH for installed.
    environment = {**os.environ, "PYTHONPATH": "", "PIP_ROOT_USER_ACTION": "ignore", **variables}
    # Standard output is kept for the command that the user asked for.
    subprocess.run(command, check=True, cwd=cwd, stdout=sys.stderr, env=environment)


def conda_specs(pins: str) -> list[str]:
    machine = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}.get(platform.machine())
    libc, version = platform.libc_ver()
    if machine is None or libc != "glibc":
        sys.exit("The pinned toolchain needs Linux with glibc. Try: cmake -B build && cmake --build build")
    lines = pins.format(platform=machine, glibc=version).splitlines()
    return [line for line in lines if line and not line.startswith(("#", "pip: "))]


def find_pip(scratch: Path) -> list[str | Path]:
    """A command that runs pip. Nothing is installed outside `scratch`, and nothing needs root."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], capture_output=True).returncode == 0:
        return [scratch / "venv/bin/python", "-m", "pip"]
    if not shutil.which("apt-get"):
        sys.exit("Installing the toolchain needs one of micromamba, mamba, conda and pip.")
    # Debian and Ubuntu strip pip and ensurepip from Python. Their package of pip's wheel runs as it is.
    (scratch / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}"]
    run(*apt, "update")
    run(*apt, "download", "python3-pip-whl", cwd=scratch)
    run("dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "deb")
    return [sys.executable, next(scratch.glob("deb/**/pip-*.whl")) / "pip"]


def install_rattler() -> Path:
    folder = TOOLCHAIN / RATTLER.replace("==", "-")
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=TOOLCHAIN) as name:
            scratch = Path(name)
            options = ["--quiet", "--only-binary=:all:", "--target"]
            run(*find_pip(scratch), "install", *options, scratch / "rattler", RATTLER)
            (scratch / "rattler").rename(folder)
    return folder


def install_conda(prefix: Path, specs: list[str]) -> None:
    packages = TOOLCHAIN / "packages"
    client = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if client is None:
        rattler = install_rattler()
        run(sys.executable, HERE / "rattler_create.py", prefix, packages, *specs, PYTHONPATH=str(rattler))
        return
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    run(client, "create", *options, "--prefix", prefix, *specs, CONDA_PKGS_DIRS=str(packages))


def install_python(prefix: Path, pins: Path) -> None:
    run(TOOLCHAIN / "native/bin/python", "-m", "venv", prefix)
    run(prefix / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", pins)


def install(part: str) -> None:
    pins = HERE / f"{part}.txt"
    prefix = TOOLCHAIN / part
    # Written last, and compared by ./run. It names the checkout because environments cannot be moved.
    stamp = TOOLCHAIN / f"{part}.installed"
    expected = f"{ROOT}\n{pins.read_text()}"

    TOOLCHAIN.mkdir(exist_ok=True)
    with (TOOLCHAIN / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == expected:
            return
        print(f"Installing {prefix.relative_to(ROOT)} (once)", file=sys.stderr)
        for outdated in {part, *DEPENDENTS.get(part, ())}:
            (TOOLCHAIN / f"{outdated}.installed").unlink(missing_ok=True)
        if prefix.exists():
            shutil.rmtree(prefix)
        if part in ENVIRONMENTS:
            install_python(prefix, pins)
        elif part in FOLDERS:
            pip = (TOOLCHAIN / "native/bin/python", "-m", "pip", "install", "--quiet", "--no-deps")
            run(*pip, "--target", prefix, "--requirement", pins)
        else:
            install_conda(prefix, conda_specs(pins.read_text()))
            if wheels := re.findall(r"^pip: (.+)$", pins.read_text(), re.MULTILINE):
                run(
                    prefix / "bin/python",
                    "-m",
                    "pip",
                    "install",
                    "--quiet",
                    "--no-compile",
                    *wheels,
                    cwd=HERE,
                )
        stamp.write_text(expected)


if __name__ == "__main__":
    try:
        install(sys.argv[1])
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Could not install the toolchain: {error}")
