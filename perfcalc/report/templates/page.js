const all = selector => [...document.querySelectorAll(selector)];
const charts = all(".chart"), rows = all("tbody tr"), filter = document.getElementById("filter");

function draw() {
  const font = {color: getComputedStyle(document.body).color, family: "system-ui, sans-serif"};
  const config = {responsive: true, displayModeBar: false};
  figures.forEach(({data, layout}, i) => Plotly.react(charts[i], data, {...layout, font}, config));
}
draw();
matchMedia("(prefers-color-scheme: dark)").onchange = draw;

const textOf = row => row.text ??= [...row.cells].map(cell => cell.textContent).join("\t");
if (filter) filter.oninput = () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const row of rows) row.hidden = !words.every(word => textOf(row).toLowerCase().includes(word));
  document.getElementById("count").textContent = rows.filter(row => !row.hidden).length;
};

all("th").forEach((heading, column) => {
  heading.onkeydown = event => event.key == "Enter" && heading.click();
  heading.onclick = () => {
    const sign = heading.ariaSort == "descending" ? 1 : -1;
    const byText = new Intl.Collator(undefined, {numeric: true}).compare;
    const order = (a, b) => heading.classList.contains("number")
      ? ("v" in b.dataset) - ("v" in a.dataset) || sign * (a.dataset.v - b.dataset.v)
      : sign * byText(a.textContent, b.textContent);
    for (const other of all("th")) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    rows.sort((a, b) => order(a.cells[column], b.cells[column]));
    document.querySelector("tbody").append(...rows);
  };
});

// A click on a piece of advice dims every mark that it is not about. A second click undoes it.
all(".advice").forEach((button, index) => button.onclick = () => {
  const names = button.ariaPressed == "true" ? [] : subjects[index];
  const plain = text => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  const isAbout = text => names.some(name => plain(text).includes(name.slice(0, 80)));
  for (const other of all(".advice")) other.ariaPressed = other == button && names.length > 0;
  for (const row of rows) row.classList.toggle("marked", isAbout(textOf(row)));
  for (const line of all(".line")) line.classList.toggle("marked", names.some(name => `${name} `.includes(`${line.dataset.place} `)));
  const shown = charts.filter(chart => {
    const points = chart.data.map(trace => trace.hovertext.flatMap((text, i) => isAbout(text) ? [i] : []));
    const isShown = points.flat().length > 0;
    Plotly.restyle(chart, {selectedpoints: points.map(own => isShown ? own : null)});
    return isShown;
  });
  [...all(".line.marked"), ...shown, ...all("tr.marked")][0]?.scrollIntoView({block: "nearest"});
});
