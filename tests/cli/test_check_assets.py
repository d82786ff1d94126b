import hashlib
from pathlib import Path

import srsly
from typer.testing import CliRunner

from spacy_vn_ta.cli.main import app

PROJECT = Path(__file__).parents[2] / "project.yml"


def check(data, *prefixes, project=PROJECT):
    arguments = ["check-assets", "--data", str(data), "--project", str(project), *prefixes]
    return CliRunner().invoke(app, arguments)


def test_missing_files_are_named_with_their_source(tmp_path):
    result = check(tmp_path, "vi/vlsp2016", "vi/phoner")
    assert result.exit_code == 1
    assert f"{tmp_path}/vi/vlsp2016/NER2016-TestData-16-9-2016.zip: missing" in result.output
    assert "vlsp.org.vn" in result.output
    assert "assets --extra`. PhoNER_COVID19 (VinAI) is for research" in result.output


def test_checksums_are_verified(tmp_path):
    checksum = hashlib.md5(b"whole").hexdigest()
    asset = {"dest": "${vars.data}/a.txt", "url": "-", "checksum": checksum, "description": "A."}
    srsly.write_yaml(project := tmp_path / "project.yml", {"assets": [asset]})
    (tmp_path / "a.txt").write_bytes(b"whole")
    assert check(tmp_path, "a", project=project).exit_code == 0
    assert check(tmp_path, "b", project=project).exit_code == 1
    (tmp_path / "a.txt").write_bytes(b"who")
    assert "wrong checksum" in check(tmp_path, "a", project=project).output
