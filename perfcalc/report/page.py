"""A report as one HTML page that needs no network, and as a notebook's cell."""

import base64
from importlib.util import find_spec
from typing import Any

from perfcalc import display
from perfcalc.report import plot, table
from perfcalc.report.columns import COLUMNS, Record, cell, heading
from perfcalc.report.contents import Contents
from perfcalc.report.figures import figure_of
from perfcalc.version import __version__

MAX_ROWS = 3000
"""With more rows than this, a browser takes seconds to open the page and to sort it."""
_LONGEST_CELL = 300


def as_page(report: Contents) -> str:
    from plotly.offline import get_plotlyjs

    view = report.view
    charts = view.pictures() if view.pictures else [view.drawn_chart()]
    panels = [each for chart in charts if chart for each in (chart, *chart.beside)]
    shown = [key for key in view.columns if any(r.get(key) is not None for r in report.rows)]
    rest = (key for row in report.rows for key, value in row.items() if value is not None)
    return _rendered(
        "page.html",
        report,
        **_table(report, list(dict.fromkeys([*shown, *rest])), report.rows[:MAX_ROWS]),
        charts=panels,
        figures=[figure_of(chart) for chart in panels],
        subjects=view.subjects or [_places(each) for each in report.advice or ()],
        plotly_js=get_plotlyjs() if panels else "",
        version=__version__,
    )


def as_cell(report: Contents) -> str:
    """The view for a notebook has an image in place of scripts, so that a notebook stays small."""
    chart = report.view.drawn_chart() if find_spec("matplotlib") else None
    image = base64.b64encode(plot.draw("", chart, "chart.png")).decode() if chart else None
    rows = report.shown_rows[: table.MAX_ROWS]
    return _rendered(
        "cell.html", report, **_table(report, table.shown_columns(report), rows), image=image
    )


def _places(advice: Record) -> list[str]:
    return [str(advice[key]) for key in ("source", "module", "range") if advice.get(key)][:1]


def _table(report: Contents, keys: list[str], rows: Any) -> dict[str, Any]:
    """Each cell has its text, and the number that it sorts by if it has one."""
    dtype, numeric = report.summary.get("dtype"), {k for k in keys if COLUMNS[k].unit.dimension}
    return {
        "headings": [(key, heading(key, dtype), key in numeric) for key in keys],
        "rows": [
            [
                (
                    display.shortened(cell(key, row, dtype), _LONGEST_CELL),
                    row.get(key) if key in numeric else None,
                )
                for key in keys
            ]
            for row in rows
        ],
    }


def _rendered(template: str, report: Contents, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("perfcalc.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["text"] = display.printable
    return environment.get_template(template).render(
        report=report,
        view=report.view,
        summary=table.shown_summary(report),
        advice=table.shown_advice(report),
        warnings=table.shown_warnings(report),
        **values,
    )
