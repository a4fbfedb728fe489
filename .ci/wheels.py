"""Ask pip whether every pinned package has a wheel for each supported system, so that no user needs a compiler.

pip fetches each wheel that it considers, so by default each system is tried with one Python, and the Pythons take
turns. With --all, every system is tried with every Python: do that after renewing requirements.txt.
"""

import argparse
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement

REQUIREMENTS = Path(__file__).resolve().parents[1] / "requirements.txt"
PYTHONS = ("3.14", "3.15")


@dataclass(frozen=True)
class System:
    """A supported system: the values that its markers have, and the tags of the wheels that it takes."""

    name: str
    sys_platform: str
    platform_system: str
    platform_machine: str
    tags: tuple[str, ...]


def linux(machine: str) -> System:
    """pip infers older versions of macOS from a newer one, but not older versions of glibc."""
    tags = (*(f"manylinux_2_{minor}_{machine}" for minor in range(5, 29)), f"manylinux2014_{machine}")
    return System(f"Linux with glibc 2.28 on {machine}", "linux", "Linux", machine, tags)


SYSTEMS = (
    System("Windows on x86-64", "win32", "Windows", "AMD64", ("win_amd64",)),
    System("macOS 14 on Apple silicon", "darwin", "Darwin", "arm64", ("macosx_14_0_arm64",)),
    linux("x86_64"),
    linux("aarch64"),
)


def pins_for(system: System, python: str) -> list[str]:
    """pip would evaluate the markers for the machine that it runs on, whatever --platform says."""
    environment = {
        "sys_platform": system.sys_platform,
        "platform_system": system.platform_system,
        "platform_machine": system.platform_machine,
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    lines = REQUIREMENTS.read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    return [f"{pin.name}{pin.specifier}" for pin in pins if not pin.marker or pin.marker.evaluate(environment)]


def has_wheels(system: System, python: str) -> bool:
    """Try one system with one Python, and print the result."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--ignore-installed", "--no-deps"]
    # pip wants a --target with --platform, though a dry run writes nothing to it.
    command += ["--no-cache-dir", "--only-binary=:all:", "--target=unused", f"--python-version={python}"]
    command += [f"--platform={tag}" for tag in system.tags]
    result = subprocess.run([*command, *pins_for(system, python)], capture_output=True, text=True)
    outcome = result.stderr.strip().splitlines()[-1] if result.returncode else "every package has a wheel"
    print(f"{system.name}, Python {python}: {outcome}", flush=True)
    return result.returncode == 0


def main() -> int:
    """Return 1 if a wheel is missing."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="try every system with every Python")
    if parser.parse_args().all:
        trials = list(itertools.product(SYSTEMS, PYTHONS))
    else:
        trials = list(zip(SYSTEMS, itertools.cycle(PYTHONS)))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda trial: has_wheels(*trial), trials))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
