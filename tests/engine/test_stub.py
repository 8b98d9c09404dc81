"""The compiled core's type stub, against the build."""

import ast
from pathlib import Path

import hashlife
from hashlife import _core

STUB = ast.parse(Path(hashlife.__file__).with_name("_core.pyi").read_text(encoding="utf-8"))


def test_the_stub_has_the_names_that_the_core_has():
    named = {
        item.target.id if isinstance(item, ast.AnnAssign) else item.name
        for item in STUB.body
        if isinstance(item, ast.AnnAssign | ast.ClassDef | ast.FunctionDef)
    }
    assert named == {name for name in dir(_core) if not name.startswith("_")}


def test_each_function_takes_as_many_arguments_as_the_stub_says():
    for function in (item for item in STUB.body if isinstance(item, ast.FunctionDef)):
        [(signature, *_)] = getattr(_core, function.name).__nb_signature__
        assert signature.count("arg") == len(function.args.posonlyargs), signature
