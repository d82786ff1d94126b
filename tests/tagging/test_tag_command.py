import json

from typer.testing import CliRunner

from spacy_vn_ta.cli.main import app


def test_standard_input_to_standard_output(ruler):
    lines = '{"id": 7, "text": "Huế"}\n[red]\x1b\n'
    result = CliRunner().invoke(app, ["tag", str(ruler), "-", "-", "--keep-going"], input=lines)
    assert result.exit_code == 0
    first, second = map(json.loads, result.stdout.splitlines())
    ents = [{"start": 0, "end": 3, "label": "LOC", "score": None}]
    assert first == {"id": 7, "text": "Huế", "ents": ents}
    assert second["record"] == "[red]\x1b"
    assert "Bad record: -:2:" in result.stderr
    assert "Records tagged: 1; entities: 1; bad records: 1" in result.stderr


def test_standard_input_is_never_taken_for_finished(ruler, tmp_path):
    out = tmp_path / "out.jsonl"
    for text in "ab":
        CliRunner().invoke(app, ["tag", str(ruler), "-", str(out)], input=text)
        assert json.loads(out.read_bytes())["text"] == text
