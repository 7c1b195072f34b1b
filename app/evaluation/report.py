"""An evaluation as one HTML page, which runs no script and fetches nothing."""

from xml.etree.ElementTree import Element, tostring

from app.evaluation.plots import add, plot_intervals, plot_lines
from app.evaluation.result import Evaluation
from app.evaluation.tables import (
    Table,
    cold_start_table,
    later_tables,
    perplexity_table,
    rating_table,
    verdict,
)

_TITLE = "jmars evaluation"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.5rem 0 0; font-size: 1.2rem }
section { overflow-x: auto }
section p, figcaption { margin: .25rem 0 1rem; opacity: .75 }
figure { margin: 1.5rem 0 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .5rem; text-align: right; white-space: nowrap }
tr { border-bottom: 1px solid #8884 }
tr :first-child { text-align: left }
tbody th { font-weight: normal }
text { font-size: 12px; fill: currentColor; dominant-baseline: middle }
.grid { stroke: #8884 } .zero { stroke: #888 }
g { stroke: currentColor; stroke-width: 2; fill: currentColor } polyline { fill: none }
.series0 { color: #2b83c6 } .series1 { color: #d9730d; stroke-dasharray: 6 3 }
.series2 { color: #11996b; stroke-width: 3 } circle { stroke: none }
"""


def report_html(evaluation: Evaluation) -> str:
    """Write the page."""
    page, summary = Element("html", lang="en"), evaluation.tables
    head, body = add(page, "head"), add(page, "body")
    add(head, "meta", charset="utf-8")
    add(head, "meta", http_equiv="Content-Security-Policy", content=_POLICY)
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", _TITLE)
    add(head, "style", _STYLE)
    add(body, "h1", _TITLE)
    add(add(body, "p"), "strong", verdict(summary))
    add(body, "p", evaluation.outline)

    figure = add(_section(body, rating_table(summary)), "figure")
    caption = "The change in MSE from tuned biases. Left of zero is better."
    changes = {
        row.model: change for row in summary.ratings if (change := row.changes.get("biases"))
    }
    plot_intervals(figure, caption, changes)
    add(figure, "figcaption", caption)
    _section(body, perplexity_table(summary))
    for panel in summary.cold_start:
        table = cold_start_table(panel)
        plot_lines(add(_section(body, table), "figure"), table.title, panel.bands, panel.gains)
    for table in later_tables(summary):
        _section(body, table)
    return "<!doctype html>\n" + tostring(page, encoding="unicode", method="html")


def _section(body: Element, table: Table) -> Element:
    """Add a table under its title, unless it has no rows."""
    section = Element("section")
    add(section, "h2", table.title)
    add(section, "p", table.note)
    grid = add(section, "table")
    headings, rows = add(add(grid, "thead"), "tr"), add(grid, "tbody")
    for heading in table.headings:
        add(headings, "th", heading, scope="col")
    for name, *cells in table.rows:
        row = add(rows, "tr")
        add(row, "th", name, scope="row")
        for cell in cells:
            add(row, "td", cell)
    if table.rows:
        body.append(section)
    return section
