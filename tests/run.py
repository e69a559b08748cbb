"""Runs the unit tests and the Python suites, and ends with one line that counts them all.

usage: run.py BUILD_DIRECTORY [SUITE]...     a suite is "unit", or NAME of a test_NAME.py
"""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
# These need builds of their own, which .ci/run makes.
ON_REQUEST = {"minimal", "shipping"}


def run_unit(build):
    done = subprocess.run([build / "unit-tests"], capture_output=True, text=True, check=False)
    passed = len(re.findall(r"\[ +OK \]", done.stdout))
    failed = len(re.findall(r"\[ RUN +\]", done.stdout)) - passed
    if done.returncode:
        print(done.stdout + done.stderr)
    return passed, max(failed, done.returncode != 0)


def main():
    build = Path(sys.argv[1]).resolve()
    os.environ["TPROF"] = str(build / "tprof")
    sys.dont_write_bytecode = True
    files = {path.stem.removeprefix("test_"): path for path in sorted(HERE.glob("*/test_*.py"))}
    names = sys.argv[2:] or ["unit", *(name for name in files if name not in ON_REQUEST)]
    passed, failed = run_unit(build) if "unit" in names else (0, 0)
    modules = [f"{files[name].parent.name}.{files[name].stem}" for name in names if name != "unit"]
    result = unittest.TextTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.loadTestsFromNames(modules))
    for test, reason in result.skipped:
        print(f"skipped {test}: {reason}")
    broken = {getattr(test, "test_case", test) for test, _ in result.failures + result.errors}
    skipped = {test for test, _ in result.skipped if isinstance(test, unittest.TestCase) and not hasattr(test, "test_case")}
    passed += result.testsRun - len(broken | skipped)
    print(f"{passed} passed, {failed + len(broken)} failed")
    return 1 if failed or broken else 0


if __name__ == "__main__":
    sys.exit(main())
