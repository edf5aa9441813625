"""The `rosenblatt` command, as pip installs it.

It stands outside the package, since importing that imports scikit-learn and takes a second.
"""

import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

NATIVE = "rosenblatt._native"


def _native_alone() -> ModuleType:
    package = find_spec("rosenblatt")
    spec = package and PathFinder.find_spec(NATIVE, package.submodule_search_locations)
    if not spec or not spec.loader:
        raise ModuleNotFoundError(f"No module named {NATIVE!r}", name=NATIVE)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main() -> None:
    # The command handles Ctrl-C itself, and until it does there is nothing to tidy.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    native = sys.modules.get(NATIVE) or _native_alone()
    sys.exit(native.command(sys.argv[1:]))
