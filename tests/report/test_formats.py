import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import perfcalc
from perfcalc.report.table import as_table

HOSTILE = ["[red]x", "=1+1", "a|b <i>*c*</i> `d` [e](f)", "$x^$", "_x_"]


def named(write, name):
    return write("chip.yaml", f"extends: h100\nname: {json.dumps(name)}")


def test_one_run_saves_several_formats_with_the_same_values(cli, tmp_path):
    printed = cli("peak h100 --json --output a.json --output b.CSV --output c.md").report
    assert list(printed) == ["schema", "command", "summary", "rows", "warnings"]
    assert json.loads((tmp_path / "a.json").read_text()) == printed
    rows = list(csv.DictReader((tmp_path / "b.CSV").read_text().splitlines()))
    assert [float(r["peak_flops_per_s"]) for r in rows] == [
        r["peak_flops_per_s"] for r in printed["rows"]
    ]
    assert "| bf16 | 989.4 TFLOP/s |" in (tmp_path / "c.md").read_text()


def test_a_report_with_no_rows_gives_its_summary_as_csv(cli):
    (row,) = csv.DictReader(io.StringIO(cli("tile --mma m16n8k16 --format csv").out))
    assert row["a_reuse"] == "8"


def test_json_is_strict():
    report = replace(perfcalc.peak("h100"), rows=[{"time_s": float("nan")}])
    assert json.loads(report.render("json"))["rows"] == [{"time_s": None}]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_users_text_stays_text(write, tmp_path, name):
    report = perfcalc.roofline(chip=[named(write, name), "a100"])
    assert name in as_table(report, 200, colour=True)
    assert json.loads(report.render("json"))["rows"][0]["chip"] == name
    in_csv = next(csv.DictReader(io.StringIO(report.render("csv"))))["chip"]
    assert in_csv == ("'" + name if name[0] == "=" else name)
    tokens = MarkdownIt().enable("table").parse(report.render("markdown"))
    assert [("text", name)] in [[(c.type, c.content) for c in t.children or ()] for t in tokens]
    report.plot(tmp_path / "chart.svg")
    assert name in "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())


@pytest.mark.parametrize("format_name", ["table", "csv", "markdown", "json"])
def test_control_characters_never_reach_the_terminal(write, format_name):
    report = perfcalc.peak(named(write, "a\x1b[2Jb\nc"), "a100")
    assert "\x1b" not in report.render(format_name, explain=True)


def test_a_narrow_terminal_splits_the_table_and_cuts_no_number():
    table = as_table(perfcalc.peak("a100", "h100"), 40)
    assert max(map(len, table.splitlines())) <= 40
    assert "989.4 TFLOP/s" in table and "295.4" in table


def test_integer_work_is_shown_in_ops():
    table = perfcalc.roofline(chip="tpuv1").render(explain=True)
    assert "91.75 TOP/s" in table and "FLOP" not in table


@pytest.mark.parametrize(
    ("suffix", "magic"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_plot_files(cli, tmp_path, suffix, magic):
    assert cli(f"roofline --chip tpuv1 --plot chart.{suffix}").status == 0
    assert (tmp_path / f"chart.{suffix}").read_bytes().startswith(magic)


def test_an_output_never_replaces_an_input(write, refused):
    path = write("net.csv", "op,n\ngelu,8\n")
    refused("roofline --chip h100 --ops net.csv --output ./net.csv", "--output", "input")
    assert path.read_text() == "op,n\ngelu,8\n"
