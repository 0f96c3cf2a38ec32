"""Reading constants from Python source without running it."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from balance.base.errors import InputError

CHANGING_METHODS = {"update", "setdefault", "pop", "popitem", "clear", "append", "extend", "remove"}


def binds(source: str, name: str, *, at_top: bool = False) -> bool:
    tree = ast.parse(source)
    return any(
        (isinstance(node, ast.FunctionDef) and node.name == name)
        or (isinstance(node, ast.alias) and (node.asname or node.name) == name)
        or _changed_name(node) == name
        for node in (_outside_functions(tree) if at_top else ast.walk(tree))
    )


def literals(source: str, wanted: Collection[str]) -> dict[str, Any]:
    """Each may be built of literals and earlier constants. Anything else is refused, not missed."""
    known: dict[str, Any] = {}

    class Inliner(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return ast.Constant(known[node.id]) if node.id in known else node

    for statement in ast.parse(source).body:
        changed = {name for name in map(_changed_name, _outside_functions(statement)) if name}
        read: dict[str, Any] = {}
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            try:
                value = ast.literal_eval(Inliner().visit(statement.value))
                read = {each.id: value for each in targets if isinstance(each, ast.Name)}
            except (ValueError, TypeError, RecursionError):
                pass
        for name in sorted(changed - read.keys()):
            known.pop(name, None)
            if name in wanted:
                problem = "must be written out in one piece, with no calls or arithmetic"
                raise InputError(f"{problem} (line {statement.lineno})", name)
        for name in read.keys() & set(wanted):
            _refuse_repeated_keys(statement, name)
        known |= read
    _refuse_near_misses(known, wanted)
    return {name: value for name, value in known.items() if name in wanted}


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _outside_functions(child)


def _changed_name(node: ast.AST) -> str | None:
    """The variable that this piece of a statement sets, or changes in place."""
    in_place = isinstance(node, ast.Attribute) and node.attr in CHANGING_METHODS
    if not in_place and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return None
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _refuse_repeated_keys(statement: ast.stmt, name: str) -> None:
    """Python would keep the last in silence."""
    for table in (node for node in ast.walk(statement) if isinstance(node, ast.Dict)):
        keys = Counter(each.value for each in table.keys if isinstance(each, ast.Constant))
        for key in (key for key, count in keys.items() if count > 1):
            raise InputError(f"has {key!r} twice (line {table.lineno})", name)


def _refuse_near_misses(known: dict[str, Any], wanted: Collection[str]) -> None:
    for name, value in known.items():
        meant = name.upper().replace("STRATEGY", "STRATEGIES").removesuffix("S") + "S"
        is_alike = isinstance(value, list if meant == "STRATEGIES" else dict)
        if is_alike and meant in wanted and meant not in known:
            raise InputError(f"is not read. Did you mean {meant}?", name)
