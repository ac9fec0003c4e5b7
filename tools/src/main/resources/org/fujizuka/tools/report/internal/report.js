// Fills the page from its data, and again when a control changes. Text enters only through textContent.

/** @typedef {{number: number, ranks: number, seconds: number, rankTimes: RankTimes, waits: string[][], timeline: Timeline, matrix: Matrix, torus: Torus, links: Links, messagesByHops: number[], bytesByHops: number[]}} Launch */
/** @typedef {{severity: string, line: number, message: string}} Note */
/** @typedef {{title: string, blocks: {kind: string, texts: string[][]}[]}} Section */
/** @typedef {{title: string, status: string, facts: string[][], findings: Note[], sections: Section[], times: number[], memory: Memory, sios: Sios, launches: Launch[], launchesLeftOut: number}} Job */

/** @type {(id: string) => HTMLInputElement} */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{jobs: Job[], jobsLeftOut: number, comparison: Comparison | null}} */
const page = JSON.parse(byId("data").textContent);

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

/** The first row is the header. @type {(rows: string[][]) => HTMLElement[]} */
const tableRows = (rows) =>
  rows.map((row, index) =>
    element(
      "tr",
      row.map((cell) => element(index ? "td" : "th", [cell])),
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
      texts.map((text, at) => element(at % 2 ? "code" : "span", [text])),
    ),
  TABLE: (rows) => element("div", [element("table", tableRows(rows))], "wide"),
};

/** @type {(section: Section) => HTMLElement} */
const section = ({ title, blocks: own }) =>
  element("section", [element("h2", [title]), ...own.map(({ kind, texts }) => blocks[kind](texts))]);

/** @type {(id: string, labels: string[], chosen: number) => void} */
const offer = (id, labels, chosen) => fill(id, ...labels.map((label, index) => new Option(label, `${index}`, false, index === chosen)));

/** @type {(id: string, options: Options, height?: number) => void} */
function draw(id, options, height = 0) {
  byId(id).style.height = height ? `${height}px` : "";
  const chart = echarts.getInstanceByDom(byId(id)) ?? echarts.init(byId(id));
  chart.setOption({ animation: false, ...options }, true);
  chart.resize();
}

/** @type {() => Job} */
const job = () => page.jobs[Number(byId("job").value)];
/** @type {() => Launch} */
const launch = () => job().launches[Number(byId("launch").value)];

/** @type {() => void} */
function drawTimeline() {
  const { timeline, seconds: length } = launch();
  const wanted = [...byId("timeline-ranks").value.matchAll(/(\d+)(?:\s*-\s*(\d+))?/g)];
  const shown = timeline.ranks.filter(
    (rank) => !wanted.length || wanted.some(([, first, last]) => rank >= Number(first) && rank <= Number(last ?? first)),
  );
  draw("timeline", charts.timeline(timeline, shown, length), 110 + Math.min(900, 16 * Math.max(4, shown.length)));
}

/** @type {() => void} */
const drawMatrix = () => draw("matrix", charts.matrix(launch().matrix, launch().ranks, byId("logarithmic").checked));

/** @type {() => void} */
function drawTorus() {
  const { torus } = launch();
  byId("slice").max = `${torus.lengths[2] - 1}`;
  const slice = Number(byId("slice").value);
  fill(
    "torus-note",
    `= ${slice * torus.edge}, in the ${torus.own ? "job" : "machine"}'s coordinates${torus.edge > 1 ? `, in cubes of ${torus.edge} nodes a side` : ""}`,
  );
  draw("torus", charts.torus(torus, /** @type {"load"} */ (byId("colour").value), slice));
}

/** @type {() => void} */
function drawHops() {
  const counted = /** @type {"bytesByHops" | "messagesByHops"} */ (byId("counted").value);
  draw("hops", charts.hops(launch()[counted], counted === "bytesByHops" ? bytes : count));
}

/** @type {() => void} */
function drawLaunch() {
  const { ranks, rankTimes, waits, matrix, links } = launch();
  fill("shares-note", rankTimes.group > 1 ? `Each bar is the mean of ${rankTimes.group} ranks.` : "");
  draw("shares", charts.rankTimes(rankTimes, ranks));
  table("waits", [["waiting in", "a rank", "of its time"], ...waits]);
  fill("matrix-note", `Bytes with their headers${matrix.group > 1 ? `, between groups of ${matrix.group} ranks` : ""}.`);
  draw("directions", charts.directions(links));
  table("busiest", [["busiest: from node", "physical coordinates", "direction", "busy"], ...links.busiest]);
  for (const redraw of [drawTimeline, drawMatrix, drawTorus, drawHops]) {
    redraw();
  }
}

/** @type {() => void} */
function drawVerdict() {
  const { title, status, facts, findings } = job();
  document.title = `${title}: ${status}`;
  fill("title", title);
  fill("status", status);
  byId("status").className = status;
  fill("facts", ...facts.map(([name, value]) => element("div", [element("dt", [name]), element("dd", [value])])));
  fill(
    "findings",
    ...findings.map(({ severity, line, message }) =>
      element("li", [element("b", [`${severity}${line ? `, line ${line}` : ""}: `]), message], severity),
    ),
  );
}

/** @type {() => void} */
function drawJob() {
  const { facts, sections, times, memory, sios, launches, launchesLeftOut } = job();
  drawVerdict();
  fill("sections", ...sections.map(section));
  show("travelling", launches.length > 0);
  if (show("timing", facts.length > 0)) {
    draw("split", charts.split(times));
  }
  if (show("holding", launches.length > 0)) {
    fill(
      "memory-note",
      `The most that the job held, of ${bytes(memory.limitBytes)}.${memory.group > 1 ? ` Each bar is the fullest of ${memory.group} nodes.` : ""}`,
    );
    draw("memory", charts.memory(memory));
  }
  if (show("storing", sios.nodes.length > 0)) {
    fill(
      "sios-note",
      `Over the whole job, the loading of programs included.${sios.group > 1 ? ` Each bar is the busiest of ${sios.group} SIOs.` : ""}`,
    );
    draw("sios", charts.sios(sios));
  }
  if (show("launched", launches.length > 0)) {
    const lengths = launches.map((each) => each.seconds);
    offer(
      "launch",
      launches.map((each) => `${each.number}: ${each.ranks} ranks, ${seconds(each.seconds)}`),
      job().status === "completed" ? lengths.indexOf(greatest(lengths)) : launches.length - 1,
    );
    fill("launches-note", launchesLeftOut ? `${launchesLeftOut} shorter ones are left out.` : "");
    show("launches", launches.length > 1);
    drawLaunch();
  }
}

/** @type {(comparison: Comparison) => void} */
function drawComparison(comparison) {
  const measures = Object.keys(comparison.figures);
  /** @type {() => void} */
  const drawRanking = () =>
    draw("ranking", charts.ranking(comparison, measures[Number(byId("measure").value)]), 80 + Math.min(900, 28 * comparison.labels.length));
  table("variants", comparison.cells);
  offer("measure", measures, measures.indexOf(comparison.order));
  byId("measure").addEventListener("change", drawRanking);
  drawRanking();
}

if (show("comparison", page.comparison !== null) && page.comparison) {
  drawComparison(page.comparison);
}
offer(
  "job",
  page.jobs.map((each) => `${each.title}: ${each.status}`),
  0,
);
fill("jobs-note", page.jobsLeftOut ? `${page.jobsLeftOut} more are left out.` : "");
show("jobs", page.jobs.length > 1);
drawJob();
for (const [id, redraw] of Object.entries({
  job: drawJob,
  launch: drawLaunch,
  logarithmic: drawMatrix,
  colour: drawTorus,
  counted: drawHops,
})) {
  byId(id).addEventListener("change", redraw);
}
byId("timeline-ranks").addEventListener("input", drawTimeline);
byId("slice").addEventListener("input", drawTorus);
addEventListener("resize", () => {
  for (const chart of document.querySelectorAll(".chart")) {
    echarts.getInstanceByDom(chart)?.resize();
  }
});
