"""The page, and the files beside it."""

import base64
import csv
import itertools
import random
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from made_up import could_not_run, record, suite, tuning, write
from study import charts
from study.discussion import discussion_of
from study.page import write_report
from study.records import BadInput


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def page_from(study_from, tmp_path, monkeypatch):
    """Its figures are drawn but not rendered, which takes most of the time."""
    monkeypatch.setattr(charts, "png", lambda *_, **__: b"")
    monkeypatch.setattr("study.diagrams.policies", bytes)
    monkeypatch.setattr("study.diagrams.problems", lambda _: b"")
    return lambda *records: Page(write_report(study_from(*records), None, tmp_path / "out"))


def test_a_whole_report(script):
    path = write(Path("r.jsonl"), [*suite(), *tuning(), could_not_run("matvec", "team", "cuda")])
    path.write_text(path.read_text() + '{"schema": 1, "prob')
    done = script("report.py r.jsonl -o a/b")
    assert done.stdout == "a/b/report.html\n"
    assert "half-written" in done.stderr

    folder, page = Path("a/b"), Page(Path("a/b/report.html"))
    pictures = {path.name: path.read_bytes() for path in folder.glob("*.png")}
    embedded = [base64.b64decode(image["src"].partition(",")[2]) for image in page.all("img")]
    assert sorted(embedded) == sorted(pictures.values())
    links = {link["href"] for link in page.all("a")}
    assert {path.name for path in folder.glob("*.csv")} <= links
    (source,) = (link for link in links if link.endswith("/lbvh_flat.hpp"))
    assert (folder / source).is_file()
    for name in (
        *("policies", "roofline-one", "distance-time-knot-to-surface", "ladder-surface"),
        *("closest-pair-gpu-and-cpu", "model-one", "team-shapes", "instruction-roofline-cuda"),
    ):
        assert pictures[f"{name}.png"].startswith(b"\x89PNG")
    for words in (
        # 750 flops for each of 512³ samples at 2 TFLOP/s, against 50,000 at 10 GFLOP/s.
        "takes 50.3 ms with tree-hierarchical on cuda, 13,300×† as fast as brute-flat on Serial",
        "† Rests on an extrapolation.",
        "78 of 79 runs passed verification, 1 failed and 1 line could not be used",
        "out of memory",
        "In brief The model predicts",
        "Other programs kept up to 1.50 of the cores busy during 1 run, on cuda",
        "the best team size is 64 for closest-pair brute-team (the worst takes 3.00× as long)",
        "instruction issue limits 1",
    ):
        assert words in page.text
    assert float(rows_of(folder / "fastest.csv")[0]["seconds"]) == pytest.approx(0.050341648)


def test_one_problem_alone_in_more_detail(script):
    write(Path("r.jsonl"), suite())
    script("report.py r.jsonl -o out --problem closest-pair")
    assert "lbvh-flat" not in Page(Path("out/report.html")).text
    assert {row["problem"] for row in rows_of(Path("out/predictions.csv"))} == {"closest-pair"}
    assert Path("out/closest-pair-speedup.png").exists()
    assert Path("out/roofline-one.png").exists()

    error = script("report.py r.jsonl -o other --problem distance --problem fft", 2).stderr
    assert "no record is of fft; they are of roofs, closest-pair and distance" in error


def test_the_table_of_predictions(page_from, tmp_path):
    made = [r for r in suite() if r["problem"] != "distance" and r["backend"] == "cuda"]
    for number, one in enumerate(made):
        one["bench"] = {"case": f"case {number}"}
    page_from(*made, could_not_run("matvec", "team", "cuda"))
    rows = rows_of(tmp_path / "out/predictions.csv")
    assert {
        (r["problem"], r["variant"], r["backend"], r["case"], float(r["measured"])) for r in rows
    } == {
        (r["problem"], r["variant"], "cuda", r["bench"]["case"], r["seconds"]["kernel"])
        for r in made
        if r["problem"] != "roofs"
    }
    assert sorted(row["calibration"] for row in rows) == ["False"] * 6 + ["True"] * 4
    header = (tmp_path / "out/predictions.csv").read_text(encoding="utf-8").splitlines()[0]
    assert '"problem"' in header.split(",")
    assert all(float(row["predicted"]) > 0 for row in rows)


def test_one_record_with_only_the_fixed_fields(page_from):
    reference = {"variant": "brute-flat", "seconds": 3e6, "extrapolated": True}
    page = page_from(
        record("distance", "lbvh-flat", "cuda", 1.5, side=512, provenance=None, reference=reference)
    )
    assert "2,000,000×† as fast as brute-flat on Serial" in page.text
    assert "the Serial run that verified the result" in page.text


def test_a_suite_that_was_cut_short_names_what_is_absent(page_from):
    runs = itertools.product(("serial", "cuda"), ("flat", "team", "library"))
    records = [record("matvec", v, b, bench={"case": "matvec 1024"}) for b, v in runs]
    assert (
        "cut short: matvec at 1024² elements with library on cuda." in page_from(*records[:-1]).text
    )


def test_a_run_that_another_suite_repeated_is_not_absent(page_from):
    runs = itertools.product(("serial", "cuda"), ("flat", "team", "library"))
    records = [record("matvec", v, b, bench={"case": "matvec 1024"}) for b, v in runs]
    again = record("matvec", "library", "cuda", bench={"case": "matvec 1024x1024"})
    assert "cut short" not in page_from(*records[:-1], again).text


def test_a_newer_schema_is_read_and_announced(page_from):
    page = page_from({**record("fft", "radix-4", schema=2, colour="red"), "size": {"bins": 100}})
    assert "newer schema" in page.text
    assert "At 100 bins" in page.text


def test_names_stay_text(study_from, tmp_path):
    name = r"=1+1 <i>a</i> {{7*7}} $\frac{$ ../b"
    odd = {"settings": {name: name}, "provenance": {"host": name, "device": name}, "policy": name}
    records = [record(name, v, b, **odd) for v in (name, f"_{name}") for b in ("serial", "cuda")]
    page = Page(write_report(study_from(*records), None, tmp_path / "out"))
    assert name in page.text
    assert not page.all("i")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "records.jsonl"]
    cells = {
        cell
        for path in tmp_path.glob("out/*.csv")
        for row in rows_of(path)
        for cell in row.values()
    }
    assert f"'{name}" in cells
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("seed", range(3))
def test_any_part_of_a_suite_gives_a_page_without_holes(page_from, seed):
    chance = random.Random(seed)
    records = chance.sample(list(suite()), 3 ** (seed + 1))
    for made in records:
        made.pop(
            chance.choice(["flops", "bytes", "footprint", "repeats", "counts", "result"]), None
        )
        made["verification"] = {"status": chance.choice(["passed"] * 4 + ["failed", "skipped"])}
    text = page_from(*records).text
    assert not re.search(r" [,;:.)]", text)
    words = text.replace("×", " ").replace("%", " ").split()
    assert "Sources" in words
    assert not {"nan", "inf", "None"} & {word.strip(".,()") for word in words}


def test_the_discussion_is_embedded_whole(tmp_path):
    pytest.importorskip("markdown")
    (tmp_path / "my plot.png").write_bytes(b"pixels")
    path = tmp_path / "d.md"
    path.write_bytes(
        "# Why\r\n\r\nA View<T> ![](my%20plot.png)\r\n\r\n## Use of AI\r\n".encode("utf-8-sig")
    )
    block, has_ai_statement = discussion_of(path)
    assert has_ai_statement
    assert ">Why</h3>" in block
    assert "View&lt;T&gt;" in block
    assert 'src="data:image/png;base64,cGl4ZWxz"' in block

    path.write_text("# Why\n")
    assert not discussion_of(path).has_ai_statement
    path.write_text("![](gone.png)")
    with pytest.raises(BadInput, match="gone.png"):
        discussion_of(path)


def test_the_virtual_environment_of_quickstart_is_tried(tmp_path):
    shutil.copytree(Path(charts.__file__).parents[1], tmp_path / "analysis")
    (tmp_path / "analysis/jinja2.py").write_text("raise ImportError")
    python = tmp_path / ".cache/venv/bin/python3"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\n[ "$1" = -c ] || echo "$@"\n')
    python.chmod(0o755)
    command = ["analysis/report.py", "r.jsonl", "-o", "out"]
    assert (
        subprocess.check_output([sys.executable, *command], cwd=tmp_path, text=True).split()
        == command
    )


def test_a_missing_library_or_file_takes_one_line(script):
    (line,) = script("report.py none.jsonl -o out", 2).stderr.splitlines()
    assert "none.jsonl: No such file" in line
    Path("pandas.py").write_text("raise ImportError")
    Path("matplotlib.py").write_text("")
    (line,) = script("report.py none.jsonl -o out", 2, PYTHONPATH=".").stderr.splitlines()
    assert "lacks pandas: try 'apt install python3-pandas'" in line
    assert not Path("out").exists()
