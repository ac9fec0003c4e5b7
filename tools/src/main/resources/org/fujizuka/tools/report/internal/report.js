// Fills the page from its data, and again when a control changes. Text enters only through textContent.

/** @typedef {{number: number, ranks: number, seconds: number, shares: Shares, waits: string[][], lanes: Lanes, matrix: Matrix, torus: Torus, links: Links, messagesByHops: number[], bytesByHops: number[]}} Launch */
/** @typedef {{severity: string, line: number, message: string}} Note */
/** @typedef {{title: string, evidence: string, remedy: string}} Advice */
/** @typedef {{title: string, status: string, facts: string[][], findings: Note[], advice: Advice[], times: number[], memory: Memory, sios: Sios, launches: Launch[], launchesLeftOut: number}} Job */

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

/** The first row is the header. @type {(id: string, rows: string[][]) => void} */
function table(id, rows) {
  show(id, rows.length > 1);
  fill(
    id,
    ...rows.map((row, index) =>
      element(
        "tr",
        row.map((cell) => element(index ? "td" : "th", [cell])),
      ),
    ),
  );
}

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
  const { lanes, seconds: length } = launch();
  const wanted = [...byId("lanes").value.matchAll(/(\d+)(?:\s*-\s*(\d+))?/g)];
  const shown = lanes.ranks.filter(
    (rank) => !wanted.length || wanted.some(([, first, last]) => rank >= Number(first) && rank <= Number(last ?? first)),
  );
  draw("timeline", charts.timeline(lanes, shown, length), 110 + Math.min(900, 16 * Math.max(4, shown.length)));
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
  const { ranks, shares, waits, matrix, links } = launch();
  fill("shares-note", shares.group > 1 ? `Each bar is the mean of ${shares.group} ranks.` : "");
  draw("shares", charts.shares(shares, ranks));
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
  const { title, status, facts, findings, advice } = job();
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
  show("advising", advice.length > 0);
  fill(
    "advice",
    ...advice.flatMap(({ title: heading, evidence, remedy }) => [
      element("h3", [heading]),
      element(
        "p",
        `${evidence} ${remedy}`.split("`").map((text, at) => element(at % 2 ? "code" : "span", [text])),
      ),
    ]),
  );
}

/** @type {() => void} */
function drawJob() {
  const { facts, times, memory, sios, launches, launchesLeftOut } = job();
  drawVerdict();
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
byId("lanes").addEventListener("input", drawTimeline);
byId("slice").addEventListener("input", drawTorus);
addEventListener("resize", () => {
  for (const chart of document.querySelectorAll(".chart")) {
    echarts.getInstanceByDom(chart)?.resize();
  }
});
