import html
import json
import os
import re
import shutil
import subprocess

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_vn_ta.analysis import analyze_errors
from spacy_vn_ta.reports.errors import write_errors_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
SCRIPT = "</script><script>document.title='ran'</script><!--"
# Works the controls as a user would, and leaves what it saw in the page.
DRIVER = """<script>
const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)];
const look = () => ({
  status: byId("status").textContent, rows: all(".case").length,
  marks: all(".case:first-child mark").map((m) => [m.textContent, m.dataset.label, m.className]),
});
for (const [id, value] of [["type", "WRONG_TAG"], ["label", "<b>"], ["search", "DA NANG"],
                           ["search", "மதுரை"], ["order", "confident"], ["order", "text"]]) {
  const before = byId(id).value;
  const set = (to) => { byId(id).value = to; byId(id).dispatchEvent(new Event("input")); };
  set(value);
  seen[value] = look();
  set(before);
}
seen.start = look();
all(".case button")[0].click();
byId("next").click();
seen.opened = look();
seen.title = document.title;
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    vocab, words = Vocab(), ["👩", "Đà Nẵng", SCRIPT, "ở"]
    gold = [Doc(vocab, words, ents=["O", "B-LOC", "B-<b>", "O"])]
    predicted = [Doc(vocab, words, ents=["O", "B-PER", "O", "O"])]
    predicted[0].user_data["._.", "score", 2, 9] = 0.9
    gold.append(Doc(vocab, ["மதுரை"] * 20_000, ents=["B-LOC"] * 20_000))
    predicted.append(Doc(vocab, ["மதுரை"] * 20_000))
    path = tmp_path_factory.mktemp("page") / "errors.html"
    write_errors_page(path, analyze_errors(gold, predicted), "ta", subtitle=SCRIPT)
    return path


def test_the_page_loads_nothing_and_escapes_text(page):
    source = page.read_text(encoding="utf-8")
    assert not re.search(r"\bsrc=|href=.[^#]|url\(|@import", source)
    assert source.count("<script") == 2


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
def test_the_page_in_a_browser(page, tmp_path):
    driven = tmp_path / "driven.html"
    driven.write_text(page.read_text(encoding="utf-8") + DRIVER, encoding="utf-8")
    command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    dom = subprocess.check_output([*command, "--dump-dom", driven.as_uri()], timeout=180).decode()
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))

    wrong_tag = [["Đà Nẵng", "LOC", ""], ["Đà Nẵng", "PER", "wrong"]]
    assert seen["title"] == "Error analysis"
    assert seen["start"]["status"].startswith("20,002 of 20,002 cases, 3 distinct")
    assert (seen["WRONG_TAG"]["rows"], seen["WRONG_TAG"]["marks"]) == (1, wrong_tag)
    assert (seen["<b>"]["rows"], seen["<b>"]["marks"]) == (1, [[SCRIPT, "<b>", ""]])
    assert seen["DA NANG"]["marks"] == seen["confident"]["marks"] == wrong_tag
    assert seen["மதுரை"]["status"].startswith("20,000 of")
    assert seen["text"]["rows"] == seen["opened"]["rows"] == 50
    assert "Page 2 of 400" in seen["opened"]["status"]
