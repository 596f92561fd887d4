"""The manual's examples run, its links lead somewhere, and it lists every public name."""

import doctest
import importlib
import inspect
import pkgutil
import re
import shutil
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import bandits
import credits_graph

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(path):
    return path.name


@pytest.fixture
def folder_with_data(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("folder_with_data")
@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(p.read_text())], ids=name)
def test_examples_run(page):
    text, namespace = page.read_text(), {"__name__": "example"}
    for example in EXAMPLE.finditer(text):
        lines_before = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_before + example[1], page, "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("package", [credits_graph, bandits])
def test_docstring_examples_hold(package):
    modules = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    results = [
        doctest.testmod(import_module(module.name))
        for module in modules
        if not module.name.endswith("__main__")
    ]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("package", [credits_graph, bandits])
def test_the_api_page_lists_every_public_name(package):
    listed = re.findall(r"`(\w+)", (CHECKOUT / "docs/api.md").read_text())
    assert set(package.__all__) - set(listed) == set()


@pytest.mark.notebook
@pytest.mark.usefixtures("folder_with_data")
@pytest.mark.parametrize("path", sorted(CHECKOUT.glob("notebooks/*.ipynb")), ids=name)
def test_notebooks_run(path):
    notebook = NotebookClient(nbformat.read(path, as_version=4), timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("text/html" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("package", ["credits_graph", "bandits"])
def test_every_public_signature_can_be_inspected(package):
    module = importlib.import_module(package)
    public = [getattr(module, name) for name in module.__all__]
    methods = [m for c in public if inspect.isclass(c) for m in vars(c).values()]
    functions = list(filter(inspect.isfunction, public + methods))
    assert len([inspect.signature(function) for function in functions]) > 20
