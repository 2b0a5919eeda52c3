import json
import pickle
import shutil
from pathlib import Path

import pytest

import perfcalc
from perfcalc.cli.registry import COMMANDS
from perfcalc.report.table import as_table
from tests.browser import open_browser
from tests.traces import Profile

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = "</script><b>x</b>&amp;<img src=//a.invalid/b>"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium; on Debian, run: apt-get install chromium-driver")
    with open_browser() as opened:
        yield opened


@pytest.fixture
def visit(browser, cli, tmp_path):
    """Opens a command's page. Afterwards, it checks the console and the network's log."""

    def open_page(line):
        assert cli(f"{line} --output page.html").status == 0
        browser.get((tmp_path / "page.html").as_uri())
        return browser

    yield open_page
    assert browser.get_log("browser") == []
    events = (json.loads(each["message"])["message"] for each in browser.get_log("performance"))
    asked = (
        x["params"]["request"]["url"] for x in events if x["method"].endswith("requestWillBeSent")
    )
    assert [url for url in asked if not url.startswith(("file:", "data:", "chrome"))] == []


def found(page, selector):
    return page.find_elements("css selector", selector)


def column(page, key):
    index = [each.get_attribute("title") for each in found(page, "th")].index(key)
    script = "return [...document.querySelectorAll('tbody tr:not([hidden])')]"
    return page.execute_script(f"{script}.map(row => row.cells[{index}].textContent)")


def pointer(page):
    from selenium.webdriver import ActionChains

    return ActionChains(page, duration=20)


def hover_text(page, mark):
    from selenium.webdriver.support.wait import WebDriverWait

    pointer(page).move_to_element(mark).move_by_offset(1, 0).perform()
    labels = WebDriverWait(page, 10, 0.05).until(lambda _: found(page, ".hovertext"))
    return labels[0].get_attribute("textContent")


def test_a_traces_page_sorts_filters_hovers_zooms_and_shows_what_advice_is_about(visit):
    page = visit(f"trace {EXAMPLES}/stalled.json.gz")
    text = found(page, "body")[0].text
    order = ["to gain", "1. Load data", "why it waits", "by module", "roof", "Rows", "Arithmetic"]
    assert sorted(order, key=text.index) == order
    assert text.endswith("stalled.json.gz --output page.html")

    gaps = found(page, ".chart")[0].find_elements("css selector", "path[style*='213, 94, 0']")
    gap = page.execute_script(
        "return arguments[0].sort((a, b) => b.getBBox().width - a.getBBox().width)[0]", gaps
    )
    assert "idle: host_work" in (said := hover_text(page, gap)) and "__getitem__" in said
    found(page, ".advice")[0].click()
    marked = page.execute_script(
        "return charts[0].data.flatMap(trace => trace.selectedpoints.map(i => trace.hovertext[i]))"
    )
    assert len(marked) >= 3 and all("__getitem__" in each for each in marked)

    width = "const [low, high] = charts[0].layout.xaxis.range; return high - low"
    whole_ms = page.execute_script(width)
    pointer(page).move_to_element(gap).click_and_hold().move_by_offset(-100, 0).release().perform()
    assert page.execute_script(width) < whole_ms / 5

    rows = perfcalc.trace(EXAMPLES / "stalled.json.gz").rows
    found(page, "th[title=time_s]")[0].click()
    times = column(page, "time_s")
    in_us = [float(each.split()[0]) * {"ns": 1e-3, "µs": 1, "ms": 1e3}[each[-2:]] for each in times]
    assert len(times) == len(rows) and in_us == sorted(in_us, reverse=True)
    found(page, "#filter")[0].send_keys("MATMUL backward")
    assert column(page, "phase") == ["backward"] * sum(
        (row["kind"], row["phase"]) == ("matmul", "backward") for row in rows
    )


def test_users_text_stays_text(visit, write):
    profile = Profile()
    with profile.range(HOSTILE), profile.function(HOSTILE):
        profile.launch(HOSTILE, 5000)
    write("<b>&.json", profile.text)
    write("chip.yaml", f"extends: h100\ntitle: {json.dumps(HOSTILE)}")
    page = visit("trace '<b>&.json' --chip chip.yaml --by kernel")
    assert page.title == found(page, "h1")[0].text == f"<b>&.json on {HOSTILE}"
    assert HOSTILE in hover_text(page, found(page, ".chart .point")[0])
    assert column(page, "kernel") == [HOSTILE]
    assert not found(page, "b, img, tspan[style*=bold]")


@pytest.mark.parametrize(
    "line",
    [
        f"compare {EXAMPLES}/step.json.gz {EXAMPLES}/tuned.json.gz",
        f"trace {EXAMPLES}/job --by rank",
        f"llm {EXAMPLES}/llama-8b.json --chip h100,b200 --concurrency 1,16",
        f"predict --chip h100,a100 --ops {EXAMPLES}/layer-ops.csv",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_page_draws_its_charts(visit, line):
    charts = found(visit(line), ".chart")
    assert charts and all(each.find_elements("css selector", ".trace") for each in charts)


@pytest.mark.parametrize(
    "name",
    [n for n, c in COMMANDS.items() if c.group == COMMANDS["peak"].group and "." not in c.example],
)
def test_every_calculator_has_a_page(cli, name):
    report = cli(f"{COMMANDS[name].example} --json --output a.html").report
    assert Path("a.html").read_text().count("<tr><td") == len(report["rows"])


def test_a_long_timeline_is_merged_and_keeps_its_time(write):
    profile = Profile()
    for index in range(6000):
        profile.launch(f"kernel_{index % 7}", 8)
        profile.work(20_000 * (index == 3000))
    timeline, *_ = perfcalc.trace(write("long.json", profile.text)).view.pictures()
    blocks = {series.label: series.blocks for series in timeline.series}
    assert len(blocks["compute"]) < 1000
    assert sum(b.width * b.shade for b in blocks["compute"]) == pytest.approx(48, rel=1e-3)
    assert max(blocks["idle: host_work"], key=lambda block: block.width).label == "host_work"


def test_a_flame_graph_is_as_wide_as_the_time_and_nests():
    report = pickle.loads(pickle.dumps(perfcalc.trace(EXAMPLES / "stalled.json.gz", by="module")))
    blocks = [block for series in report.view.drawn_chart().series for block in series.blocks]
    linear = next(row for row in report.rows if row["module"] == "Sequential.Linear")
    own = [block for block in blocks if block.label == "Linear"]
    assert sum(block.width for block in own) == pytest.approx(1e3 * linear["total_time_s"])
    assert sum(b.width * b.shade for b in own) == pytest.approx(1e3 * linear["lost_s"], rel=0.01)
    for block in (each for each in blocks if each.lane):
        above = [b for b in blocks if b.lane == block.lane - 1]
        assert any(
            b.start <= block.start + 1e-9 <= b.start + b.width - block.width + 2e-9 for b in above
        )


def test_a_tiny_op_does_not_stretch_the_roofline(write):
    profile = Profile()
    profile.matmuls()
    profile.op("aten::add", [1], [1], 1, us=2)
    marks = perfcalc.trace(write("a.json", profile.text)).view.drawn_chart().series[-1]
    assert marks.points == [pytest.approx((4096 / 3, 2 * 4096**3 / 1e9))]


def test_compare_plots_the_largest_change_first(cli):
    old, new = EXAMPLES / "step.json.gz", EXAMPLES / "tuned.json.gz"
    report = perfcalc.compare(old, new)
    blocks = sorted(block for series in report.view.chart.series for block in series.blocks)
    assert [b.width for b in blocks] == pytest.approx(
        [1e3 * row["total_change_s"] for row in report.rows[:25]]
    )
    assert all(b.doubt[0] < b.width < b.doubt[1] for b in blocks if b.doubt)
    assert cli(f"compare {old} {new} --plot a.svg").status == 0
    assert "change in time" in Path("a.svg").read_text()


def test_a_notebook_shows_the_table_and_the_chart():
    shown = perfcalc.peak("h100")._repr_html_()
    assert "989.4 TFLOP/s" in shown and "image/png" in shown and "<script" not in shown


def test_a_missing_package_is_named_before_the_command_runs(refused, monkeypatch):
    monkeypatch.setattr("perfcalc.report.formats.find_spec", lambda _: None)
    refused("peak h100 --output a.html", "pip install plotly jinja2", status=3)


@pytest.mark.parametrize("width", range(44, 100, 4))
def test_a_range_is_never_split_between_tables(width):
    report = perfcalc.predict("matmul m=1,4096 n=4096 k=4096", chip="h100,a100")
    keys = ("chip", "name", "bound_s", "estimate_s", "low_s", "high_s", "limit")
    report = type(report)(**vars(report) | {"view": report.view._replace(columns=keys, labels=2)})
    (table,) = (
        part for part in as_table(report, width).split("\n\n") if "from" in part and "──" in part
    )
    assert {"estimate", "from", "to"} <= set(table.split())


def test_a_warning_that_holds_for_several_chips_is_printed_once():
    report = perfcalc.peak(["h100", "h100-pcie", "a100"])
    report.warnings[:] = [f"{chip} is odd." for chip in ("h100", "h100-pcie", "a100")] + [
        "a100 is old."
    ]
    text = report.render()
    assert "Warning: h100 is odd. The same holds for h100-pcie and a100." in text
    assert text.count("Warning") == 2 and len(json.loads(report.render("json"))["warnings"]) == 4
