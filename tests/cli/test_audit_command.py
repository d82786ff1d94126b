import json
import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from spacy_vn_ta.cli.main import app

SCRIPT = "</script><script>document.body.remove()</script>"


@pytest.fixture
def splits(tmp_path):
    text = f"{SCRIPT} [red] Huế"
    entity = {"start": 0, "end": len(text), "label": "LOC"}
    for name, ents in ("train", [entity]), ("test", []):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"text": text, "ents": ents}))
    return [str(tmp_path / "train.jsonl"), str(tmp_path / "test.jsonl")]


def run(*arguments):
    return CliRunner().invoke(app, ["audit", *map(str, arguments), "--lang", "vi"])


def test_the_terminal_and_json_reports(splits, tmp_path):
    result = run(*splits, "--json", tmp_path / "audit.json")
    assert "[red]" in result.output and "test.jsonl:1" in result.output
    report = json.loads((tmp_path / "audit.json").read_bytes())
    assert report["corpora"]["test"]["also_in"] == {"train": 1}
    assert {kind for kind, count in report["counts"].items() if count} == {
        "missing_label",
        "duplicate",
        "leak",
    }


def test_an_input_is_neither_overwritten_nor_counted_twice(splits):
    assert "is an input" in str(run(*splits, "--json", splits[0]).exception)
    assert "given twice" in str(run(splits[0], splits[0]).exception)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_shows_a_script_as_text(splits, tmp_path):
    page = tmp_path / "audit.html"
    run(*splits, "--html", page)
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = ["chromium", *options, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=120, check=True).stdout.decode()
    assert "3 of 3 findings" in dom
    assert '<mark class="" data-label="LOC">&lt;/script&gt;&lt;script&gt;' in dom
