"""The examples in the README and the docs run, and print what they say."""

import re
import shlex
from pathlib import Path

import pytest
import srsly
import typer

from spacy_vn_ta.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEXTS = {str(page.relative_to(ROOT)): page.read_text(encoding="utf-8") for page in PAGES}
EXAMPLES = [
    pytest.param(code, output, id=name)
    for name, text in TEXTS.items()
    for code, output in re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", text, re.S)
]
PROJECT = srsly.read_yaml(ROOT / "project.yml")
SCRIPTS = "\n".join(line for command in PROJECT["commands"] for line in command["script"])


@pytest.mark.parametrize(("code", "output"), EXAMPLES)
def test_python_examples(code, output, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {"__name__": "example"})
    if output:
        assert capsys.readouterr().out == output


@pytest.mark.parametrize("text", [*TEXTS.values(), SCRIPTS], ids=[*TEXTS, "project.yml"])
def test_commands_and_their_options_exist(text):
    commands = typer.main.get_command(app).commands
    lines = re.findall(
        r"^(?:spacy-vn-ta|python -m spacy_vn_ta) (.*)", text.replace("\\\n", ""), re.M
    )
    for name, *arguments in (shlex.split(line, comments=True) for line in lines):
        known = {option for parameter in commands[name].params for option in parameter.opts}
        assert {word for word in arguments if re.fullmatch("--[a-z-]+", word)} <= known
    runnable = {*PROJECT["workflows"], *(command["name"] for command in PROJECT["commands"])}
    assert set(re.findall(r"spacy project run ([a-z][\w-]*)", text)) <= runnable


@pytest.mark.parametrize("page", PAGES, ids=list(TEXTS))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
