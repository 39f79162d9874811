"""Rules of style that the linter has no check for."""

import ast
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]


def dense_lines(source):
    """Returns the lines on which a conditional expression is nested in another, or is a statement."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.IfExp):
            lines.append(node.lineno)
        elif isinstance(node, ast.IfExp):
            lines += [
                each.lineno for each in ast.walk(node) if isinstance(each, ast.IfExp) and each is not node
            ]
    return lines


@pytest.mark.parametrize("folder", ["controller", "firmware", "hw", "scripts", "tests"])
def test_no_conditional_expression_is_nested_or_used_as_a_statement(folder):
    paths = [
        path for path in (PROJECT / folder).rglob("*.py") if not {"samples", "node_modules"} & {*path.parts}
    ]
    assert [f"{path}:{line}" for path in paths for line in dense_lines(path.read_text("utf-8"))] == []


def test_the_check_finds_both_kinds():
    assert dense_lines("a() if b else c()\nd = e if f else g\nh = i if j else k if m else n") == [1, 3]
