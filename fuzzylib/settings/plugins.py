"""Functions that a config names as `module:function`, or that the library is given."""

import ast
import importlib
import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from fuzzylib.common.sources import LIBRARY, sources
from fuzzylib.errors import FuzzyRulesError, suggest

_NAME = re.compile(r"\w+(\.\w+)*:\w+")

RUNNING: list["Plugin"] = []
"""The plug-ins whose code is being run just now."""


class Plugin(str):
    """The name of a function, which also knows where to find it.

    A config's plug-in has the `folder` that its module is imported from. Nothing is imported until
    a stage asks for the `function`, so checking a config runs no code.
    """

    folder: Path | None = None
    given: Callable[..., Any] | None = None

    @classmethod
    def parse(cls, value: Any, folder: Path | None) -> Self | None:
        """From a callable or a name, or None if the value is neither."""
        if isinstance(value, cls):
            return value
        if callable(value):
            inner = getattr(value, "func", value)  # That of a `functools.partial`.
            name = getattr(inner, "__name__", type(inner).__name__)
            plugin = cls(f"{getattr(inner, '__module__', 'plugin')}:{name}")
            plugin.given = value
            return plugin
        if not isinstance(value, str) or not _NAME.fullmatch(name := value.strip()):
            return None
        module = name.partition(":")[0]
        if module.endswith(".py"):
            raise ValueError(f"name the module without .py, as in '{name.replace('.py:', ':')}'")
        return cls.at(name, _folder_of(module, (folder or Path()).absolute()))

    @classmethod
    def at(cls, name: str, folder: Path) -> Self:
        plugin = cls(name)
        plugin.folder = folder
        return plugin

    @classmethod
    def built_in(cls, name: str) -> Self:
        return cls.at(name, LIBRARY.parent)

    def __repr__(self) -> str:
        """Two callables may share a name, so this tells them apart by their identity."""
        return super().__repr__() + (f"@{id(self.given)}" if self.given else "")

    @property
    def short_name(self) -> str:
        return self.partition(":")[2].strip("<>")

    @property
    def files(self) -> list[Path]:
        """Its module's source and the library's that it imports. A job notes what else it reads."""
        return sources(_file_of(self.partition(":")[0], self.folder)) if self.folder else []

    @property
    def is_built_in(self) -> bool:
        return self.startswith("fuzzylib.")

    @property
    def function(self) -> Callable[..., Any]:
        if self.given is not None:
            return self.given
        name = self.partition(":")[0]
        if self.is_built_in:
            return getattr(importlib.import_module(name), self.short_name)
        with self.blamed("could not be imported"), _importing_from(self.folder):
            module = importlib.import_module(name)
        file = Path(getattr(module, "__file__", None) or name)
        if file.resolve() != _file_of(name, self.folder).resolve():
            raise FuzzyRulesError(f"{self}: Python already has a module '{name}'; rename yours")
        if not callable(function := getattr(module, self.short_name, None)):
            known = [key for key, value in vars(module).items() if inspect.isfunction(value)]
            hint = suggest(self.short_name, known) if known else ""
            raise FuzzyRulesError(f"{self}: {file.name} has no such function. {hint}".strip())
        return function

    def keywords(self, offered: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the offered values that the function takes after its first argument."""
        wanted = self._parameters()
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values()):
            return dict(offered)
        for name, parameter in wanted.items():
            if name not in offered and parameter.default is parameter.empty:
                also = f", or take one of {', '.join(offered)}" if offered else ""
                raise FuzzyRulesError(f"{self} takes '{name}'; give it under `options`{also}")
        return {name: offered[name] for name in wanted if name in offered}

    def takes(self, option: str) -> bool:
        """Whether the function may take this keyword.

        A config's function is read and not run, so one that is no plain `def` may take any.
        """
        if self.given is not None:
            wanted = self._parameters()
            return option in wanted or any(p.kind is p.VAR_KEYWORD for p in wanted.values())
        with suppress(SyntaxError, ValueError):
            for node in ast.parse(_file_of(self.partition(":")[0], self.folder).read_bytes()).body:
                if isinstance(node, ast.FunctionDef) and node.name == self.short_name:
                    names = [given.arg for given in (*node.args.args, *node.args.kwonlyargs)]
                    return bool(option in names or node.args.kwarg or node.decorator_list)
        return True

    def _parameters(self) -> dict[str, inspect.Parameter]:
        function = self.function
        with self.blamed("cannot be inspected"):
            _, *others = inspect.signature(function).parameters.values()
        return {p.name: p for p in others if p.kind is not p.VAR_POSITIONAL}

    @contextmanager
    def blamed(self, what: str) -> Iterator[None]:
        """Run the user's code, and turn its exception into a message that names the plug-in."""
        RUNNING.append(self)
        try:
            yield
        except (Exception, SystemExit) as error:
            raise FuzzyRulesError(f"{self} {what}: {type(error).__name__}: {error}") from error
        finally:
            RUNNING.pop()


def check_options(options: Iterable[str], plugins: Collection[Plugin]) -> None:
    """Refuse an option that no plug-in takes, as it would seem to have worked."""
    for option in options:
        if not any(plugin.takes(option) for plugin in plugins):
            raise FuzzyRulesError(f"options: no plug-in takes '{option}'")


def _file_of(module: str, folder: Path | None) -> Path:
    path = Path(folder or "", *module.split("."))
    return path / "__init__.py" if (path / "__init__.py").is_file() else Path(f"{path}.py")


def _folder_of(module: str, beside: Path) -> Path:
    """A module lies beside the config, or is installed."""
    folders = [beside]
    with suppress(ValueError):
        if spec := find_spec(module.partition(".")[0]):
            places = spec.submodule_search_locations or [spec.origin or ""]
            folders += [Path(place).parent for place in places]
    for folder in folders:
        if _file_of(module, folder).is_file():
            return folder
    raise ValueError(f"there is no module '{module}' in {beside}, and none is installed")


@contextmanager
def _importing_from(folder: Path | None) -> Iterator[None]:
    """The folder comes first only for now, so that a user's csv.py never shadows Python's.

    No bytecode is kept, since Python would reuse it after an edit within the same second.
    """
    place, usual = str(folder), sys.dont_write_bytecode
    sys.path.insert(0, place)
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual
        sys.path.remove(place)
        if place not in sys.path:
            sys.path.append(place)
