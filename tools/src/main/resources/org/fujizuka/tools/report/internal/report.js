// Fills the page from its data, and again when a control changes.

/** @typedef {{number: number, name: string, ranks: number, seconds: number, rankTimes: RankTimes, sections: Section[], timeline: Timeline, matrix: Matrix, torus: Torus, links: Links, messagesByHops: number[], bytesByHops: number[]}} Launch */
/** @typedef {{severity: string, line: number, message: string}} Note */
/** @typedef {{title: string, status: string, facts: string[][], causes: {title: string, text: string}[], findings: Note[], sections: Section[], lastSections: Section[], times: number[], timing: string, memory: Memory, sios: Sios, launches: Launch[], launchesLeftOut: number}} Job */

/** @type {{jobs: Job[], jobsLeftOut: number, comparison: Comparison | null}} */
const page = JSON.parse(byId("data").textContent);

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
  draw(
    "timeline",
    charts.timeline(timeline, shown, length),
    110 + Math.min(900, 16 * Math.max(4, shown.length)),
    ({ value }) => `rank ${shown[value[0]]}`,
  );
}

/** @type {() => void} */
const drawMatrix = () => draw("matrix", charts.matrix(launch().matrix, launch().ranks, byId("logarithmic").checked));

/** @type {() => void} */
function drawTorus() {
  const { torus } = launch();
  const slice = Number(byId("slice").value);
  fill(
    "torus-note",
    `= ${slice * torus.edge}, in the ${torus.own ? "job" : "machine"}'s coordinates${torus.edge > 1 ? `, in cubes of ${torus.edge} nodes a side` : ""}`,
  );
  draw("torus", charts.torus(torus, /** @type {"load"} */ (byId("colour").value), slice), 0, ({ value: [, , , cube] }) =>
    cube === torus.busiest?.cube ? torus.busiest.link : torus.node[cube],
  );
}

/** Goes to the slice that has the busiest link. @type {() => void} */
function chooseSlice() {
  const { lengths, busiest } = launch().torus;
  const slice = Math.floor((busiest?.cube ?? 0) / (lengths[0] * lengths[1]));
  byId("slice").max = `${lengths[2] - 1}`;
  byId("slice").value = `${slice}`;
  fill(
    "torus-mark",
    ...(busiest
      ? linked(
          `The ring marks the busiest link, ${busiest.link}, at Z = ${slice * launch().torus.edge}. It is busy for ${percent(busiest.load)}.`,
        )
      : []),
  );
}

/** @type {() => void} */
function drawHops() {
  const counted = /** @type {"bytesByHops" | "messagesByHops"} */ (byId("counted").value);
  draw("hops", charts.hops(launch()[counted], counted === "bytesByHops" ? bytes : count));
}

/** @type {() => void} */
function drawLaunch() {
  const { ranks, rankTimes, sections, matrix, links } = launch();
  fill("launch-sections", ...sections.map(section));
  fill(
    "shares-note",
    rankTimes.group > 1
      ? `Each bar is the mean of ${rankTimes.group} ranks, and a click finds the slowest.`
      : "A click on a bar finds its rank.",
  );
  draw("shares", charts.rankTimes(rankTimes, ranks), 0, ({ dataIndex }) => `rank ${rankTimes.slowest[dataIndex]}`);
  fill("matrix-note", `Bytes with their headers${matrix.group > 1 ? `, between groups of ${matrix.group} ranks` : ""}.`);
  draw("directions", charts.directions(links));
  table("busiest", [["the busiest links", "physical coordinates", "busy"], ...links.busiest]);
  for (const redraw of [drawTimeline, drawMatrix, chooseSlice, drawTorus, drawHops, drawFound]) {
    redraw();
  }
}

/** @type {(launches: Launch[]) => Launch} */
const longest = (launches) => launches[placeOfGreatest(launches.map((each) => each.seconds))];

/** @type {() => void} */
function drawSplit() {
  const { times, timing } = job();
  fill("timing-note", timing);
  // A legend inside the chart could not wrap in a narrow window.
  fill(
    "split-legend",
    ...PARTS.map((name, part) => {
      const swatch = element("span", [], "swatch");
      swatch.style.background = COLOURS[part];
      return element("span", [swatch, `${name} ${seconds(times[part])}`]);
    }),
  );
  draw("split", charts.split(times));
}

/** @type {() => void} */
function drawVerdict() {
  const { title, status, facts, causes, findings } = job();
  document.title = `${title}: ${status}`;
  fill("title", title);
  fill("status", status);
  byId("status").className = status;
  fill("facts", ...facts.map(([name, value]) => element("div", [element("dt", [name]), element("dd", [value])])));
  show("why", causes.length > 0);
  fill("causes", ...causes.map((cause) => element("li", [element("b", [`${cause.title}. `]), ...linked(cause.text)], "cause")));
  fill(
    "findings",
    ...findings.map(({ severity, line, message }) =>
      element("li", [element("b", [`${severity}${line ? `, line ${line}` : ""}: `]), message], severity),
    ),
  );
}

/** @type {() => void} */
function drawJob() {
  const { facts, sections, lastSections, memory, sios, launches, launchesLeftOut } = job();
  drawVerdict();
  fill("sections", ...sections.map(section));
  fill("last-sections", ...lastSections.map(section));
  show("travelling", launches.length > 0);
  if (show("timing", facts.length > 0)) {
    drawSplit();
  }
  if (show("holding", launches.length > 0)) {
    fill(
      "memory-note",
      `The most that the job held, of ${bytes(memory.limitBytes)}.${memory.group > 1 ? ` Each bar is the fullest of ${memory.group} nodes.` : ""}`,
    );
    draw("memory", charts.memory(memory), 0, ({ dataIndex }) => memory.nodes[dataIndex]);
  }
  if (show("storing", sios.nodes.length > 0)) {
    fill(
      "sios-note",
      `Over the whole job, the loading of programs included.${sios.group > 1 ? ` Each bar is the busiest of ${sios.group} SIOs.` : ""}`,
    );
    draw("sios", charts.sios(sios), 0, ({ dataIndex }) => sios.nodes[dataIndex]);
  }
  if (show("launched", launches.length > 0)) {
    offer(
      "launch",
      launches.map((each) => `${each.name} (${each.ranks} ranks, ${seconds(each.seconds)})`),
      job().status === "completed" ? launches.indexOf(longest(launches)) : launches.length - 1,
    );
    fill("launches-note", launchesLeftOut ? `${launchesLeftOut} shorter ones are left out.` : "");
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
  fill("reasons", ...comparison.reasons.map((reason) => element("li", [reason])));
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
byId("find").addEventListener("input", drawFound);
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.className === "findable") {
    goTo(target.textContent);
  }
});
DARK.addEventListener("change", () => {
  drawJob();
  byId("measure").dispatchEvent(new Event("change"));
});
addEventListener("resize", () => {
  for (const chart of document.querySelectorAll(".chart")) {
    echarts.getInstanceByDom(chart)?.resize();
  }
});
