"""The Python that rules and queries may use."""

import ast
import builtins
import importlib
import operator
from collections.abc import Callable
from types import CodeType
from typing import Any

from RestrictedPython import Guards
from RestrictedPython.compile import compile_restricted_exec
from RestrictedPython.transformer import RestrictingNodeTransformer

QUERY = "<query>"
RESULT = "query_result"

# Chosen names, never real modules: whatever is listed runs unguarded.
EXPORTS = {
    "__future__": "annotations",
    "calendar": "isleap monthrange",
    "collections": "Counter defaultdict deque",
    "collections.abc": "Callable Iterable Iterator Mapping Sequence",
    "dataclasses": "dataclass field",
    "datetime": "date datetime time timedelta",
    "decimal": "Decimal ROUND_DOWN ROUND_HALF_UP ROUND_UP",
    "itertools": "accumulate chain combinations groupby islice pairwise product",
    "math": "ceil floor fsum inf isclose log prod sqrt",
    "re": "I IGNORECASE compile escape findall fullmatch match search split sub",
    "statistics": "fmean mean median mode pstdev quantiles stdev",
    "typing": "Any Callable Final Iterable Literal Optional Sequence",
    # Empty on purpose: the C code of datetime imports these through our importer.
    "time": "",
    "_strptime": "",
}
# What the parser and those modules import only when they first need it.
_IMPORTED_ON_USE = ("copy", "heapq", "inspect", "unicodedata", "warnings")
_BUILTINS = """
    abs all any bool callable chr dict divmod enumerate filter float format frozenset
    int isinstance iter len list map max min next ord pow property range repr reversed
    round set slice sorted staticmethod str sum tuple zip __build_class__
    ArithmeticError AssertionError AttributeError Exception IndexError KeyError
    LookupError NotImplementedError RuntimeError StopIteration TypeError ValueError
    ZeroDivisionError
"""
_IN_PLACE: dict[str, Callable[[Any, Any], Any]] = {
    "+=": operator.iadd,
    "-=": operator.isub,
    "*=": operator.imul,
    "/=": operator.itruediv,
    "//=": operator.ifloordiv,
    "%=": operator.imod,
    "**=": operator.ipow,
    "|=": operator.ior,
    "&=": operator.iand,
    "^=": operator.ixor,
}


class Policy(RestrictingNodeTransformer):
    """The stock policy, plus annotations and `totals[key] += 1`."""

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if not isinstance(node.target, ast.Name):
            self.error(node, "Only plain names may be annotated.")
        return self.node_contents_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        # The stock policy leaves a record as it is, but takes long over so many.
        return node if _is_data(node) else super().visit_Call(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        # Each job has its own process, so no container holds anything to protect.
        return self.node_contents_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if isinstance(node.target, ast.Subscript):
            return self.node_contents_visit(node)
        return super().visit_AugAssign(node)


def _is_data(node: ast.expr) -> bool:
    """Constants, in lists, tuples and calls such as Trip(start=Date(2025, 3, 4))."""
    if type(node) is ast.Constant:
        return True
    if type(node) is ast.Tuple or type(node) is ast.List:
        return all(map(_is_data, node.elts))
    if type(node) is not ast.Call or type(node.func) is not ast.Name:
        return False
    for keyword in node.keywords:
        if not (keyword.arg and _is_data(keyword.value)):
            return False
    return _is_class(node.func.id) and all(map(_is_data, node.args))


def _is_class(name: str) -> bool:
    """The names that the stock policy refuses or rewrites are of no such form."""
    return name[0].isupper() and name.isalnum()


def compile_source(source: str | bytes, path: str) -> CodeType:
    """Raises SyntaxError. A query's last expression is kept as RESULT."""
    tree = ast.parse(source, path)
    if path == QUERY and tree.body and isinstance(last := tree.body[-1], ast.Expr):
        keep = ast.Assign([ast.Name(RESULT, ast.Store())], last.value)
        tree.body[-1] = ast.fix_missing_locations(ast.copy_location(keep, last))
    result = compile_restricted_exec(tree, path, policy=Policy)
    if result.code is None:
        place, _, reason = result.errors[0].partition(": ")
        line = place.removeprefix("Line ")
        location = (path, int(line) if line.isdigit() else None, None, None)
        raise SyntaxError(f"not allowed in the sandbox: {reason}", location)
    return result.code


def exported() -> dict[str, dict[str, Any]]:
    """Imports everything now, since a worker can't open files."""
    for name in _IMPORTED_ON_USE:
        importlib.import_module(name)
    modules = {name: importlib.import_module(name) for name in EXPORTS}
    return {
        name: {item: getattr(modules[name], item) for item in items.split()}
        for name, items in EXPORTS.items()
    }


def guarded_globals(importer: Callable[..., Any], printer: object) -> dict[str, Any]:
    allowed = {name: getattr(builtins, name) for name in _BUILTINS.split()}
    # The default guard gives None for a missing attribute, so a typo would go unseen.
    get = Guards.safer_getattr_raise
    return {
        "__builtins__": {**allowed, "__import__": importer, "getattr": get},
        "__metaclass__": type,
        "_getattr_": get,
        "_getiter_": iter,
        "_write_": Guards.full_write_guard,
        "_unpack_sequence_": Guards.guarded_unpack_sequence,
        "_iter_unpack_sequence_": Guards.guarded_iter_unpack_sequence,
        "_inplacevar_": lambda op, left, right: _IN_PLACE[op](left, right),
        "_apply_": lambda function, /, *args, **kwargs: function(*args, **kwargs),
        "_print_": lambda _: printer,
    }
