// Makes the page's elements. Text enters only as text nodes, so a user's text stays text.
// biome-ignore-all lint/correctness/noUnusedVariables: the other files of the same script use them.

/** @typedef {{title: string, blocks: {kind: string, texts: string[][]}[]}} Section */

/** @type {(id: string) => HTMLInputElement} */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(tag: string, children: (string | Node)[], className?: string) => HTMLElement} */
function element(tag, children, className = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(id: string, ...children: (string | Node)[]) => void} */
const fill = (id, ...children) => byId(id).replaceChildren(...children);

/** @type {(id: string, shown: boolean) => boolean} */
function show(id, shown) {
  byId(id).style.display = shown ? "" : "none";
  return shown;
}

/** A click on it searches for its text. @type {(text: string) => HTMLElement} */
const findable = (text) => element("button", [text], "findable");

/** Makes each rank, node and link in a text findable. @type {(text: string) => (string | Node)[]} */
const linked = (text) =>
  text.split(/(\b[rR]ank \d+\b|\b0x[0-9A-Fa-f]{8}\b(?: [xyzabc][+-]?(?!\w))?)/).map((part, at) => (at % 2 ? findable(part) : part));

/** The first row is the header. A column of paths is findable too. @type {(rows: string[][]) => HTMLElement[]} */
const tableRows = (rows) =>
  rows.map((row, index) =>
    element(
      "tr",
      row.map((cell, column) =>
        index
          ? element("td", rows[0][column] === "path" ? [findable(cell)] : linked(cell), cell.length < 16 ? "short" : "")
          : element("th", [cell]),
      ),
    ),
  );

/** @type {(id: string, rows: string[][]) => void} */
function table(id, rows) {
  show(id, rows.length > 1);
  fill(id, ...tableRows(rows));
}

/** How each kind of block in a Section is drawn. @type {Record<string, (texts: string[][]) => HTMLElement>} */
const blocks = {
  HEADING: ([texts]) => element("h3", texts),
  NOTE: ([texts]) => element("p", texts, "note"),
  PARAGRAPH: ([texts]) =>
    element(
      "p",
      texts.map((text, at) => (at % 2 ? element("code", [text]) : element("span", linked(text)))),
    ),
  TABLE: (rows) => element("div", [element("table", tableRows(rows))], "wide"),
};

/** @type {(section: Section) => HTMLElement} */
const section = ({ title, blocks: own }) =>
  element("section", [element("h2", [title]), ...own.map(({ kind, texts }) => blocks[kind](texts))]);

/** @type {(id: string, labels: string[], chosen: number) => void} */
const offer = (id, labels, chosen) => fill(id, ...labels.map((label, index) => new Option(label, `${index}`, false, index === chosen)));

/** The charts take their colours from the style sheet, which follows the browser's theme. @type {() => Options} */
function theme() {
  const style = getComputedStyle(document.body);
  const [text, faint, line, card] = ["text", "faint", "line", "card"].map((name) => style.getPropertyValue(`--${name}`));
  const axis = {
    axisLabel: { color: faint },
    nameTextStyle: { color: faint },
    axisLine: { lineStyle: { color: faint } },
    splitLine: { lineStyle: { color: line } },
  };
  return {
    textStyle: { color: text },
    categoryAxis: axis,
    valueAxis: axis,
    legend: { textStyle: { color: text }, pageTextStyle: { color: text }, pageIconColor: text },
    visualMap: { textStyle: { color: faint } },
    tooltip: { backgroundColor: card, borderColor: line, textStyle: { color: text } },
  };
}

/** `sought` gives what a click on a point searches for. @type {(id: string, options: Options, height?: number, sought?: (point: Point & {dataIndex: number}) => string) => void} */
function draw(id, options, height = 0, sought = undefined) {
  byId(id).style.height = height ? `${height}px` : "";
  echarts.getInstanceByDom(byId(id))?.dispose();
  const chart = echarts.init(byId(id), theme());
  chart.setOption({ animation: false, ...options });
  if (sought) {
    chart.on("click", (/** @type {Point & {dataIndex: number}} */ point) => goTo(sought(point)));
  }
}
