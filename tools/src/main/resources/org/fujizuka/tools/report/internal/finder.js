// Finds a rank, a node, a link or a file in a launch's index, and shows it with its own timeline.
// biome-ignore-all lint/correctness/noUnusedVariables: the other files of the same script use them.

/** @typedef {{bins: number, binSeconds: number, digits: string}} Rows */
/** @typedef {{path: string, area: string, rank: number, seconds: number, calls: number, writtenBytes: number, readBytes: number}} FileRow */
/** @typedef {{nodes: {ids: string[], coordinates: string[], physical: string[]}, ranks: {nodes: number[], times: number[][], functions: string[], timelines: Rows}, links: {directions: string[], loads: number[], timelines: Rows}, files: {paths: FileRow[], leftOut: number, timelines: Rows}}} Index */
/** @typedef {{title: string, rows: string[][], lines: {name: string, shares: number[]}[], stacked: boolean, of: Rows, rank?: number}} Found */

const MOST_LISTED = 50;

/** Each index is unpacked at its first search. @type {Map<string, Promise<Index>>} */
const indexes = new Map();

/** @type {(id: string) => Promise<Index>} */
function indexOf(id) {
  if (!indexes.has(id)) {
    const text = atob(byId(id).textContent);
    const packed = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    indexes.set(id, new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return /** @type {Promise<Index>} */ (indexes.get(id));
}

/** A digit counts the twentieths of its stretch. @type {(rows: Rows, row: number) => number[]} */
const sharesOf = ({ bins, digits }, row) => [...digits.slice(row * bins, (row + 1) * bins)].map((digit) => Number.parseInt(digit, 36) / 20);

/** @type {(values: number[]) => number} */
const placeOfGreatest = (values) => values.reduce((best, each, at) => (each > values[best] ? at : best), 0);

/** @type {(index: Index, node: number) => string[][]} */
const nodeRows = ({ nodes }, node) => [
  ["node", nodes.ids[node]],
  ["in the job's shape", nodes.coordinates[node] || "not one of the job's nodes"],
  ["physical coordinates", nodes.physical[node]],
];

/** @type {(index: Index, rank: number) => Found} */
function rankFound(index, rank) {
  const { nodes, times, functions, timelines } = index.ranks;
  return {
    title: `rank ${rank}`,
    rows: [
      ...nodeRows(index, nodes[rank]),
      ...times[rank].map((time, part) => [PARTS[part], seconds(time)]),
      ...(functions[rank] ? [["computes in", functions[rank]]] : []),
    ],
    lines: [0, 1, 2].map((part) => ({ name: PARTS[part], shares: sharesOf(timelines, 3 * rank + part) })),
    stacked: true,
    of: timelines,
    rank,
  };
}

/** Its timeline is the mean of its ranks', or else that of its links. @type {(index: Index, node: number) => Found} */
function nodeFound(index, node) {
  const { directions, loads, timelines } = index.links;
  const ranks = [...index.ranks.nodes.keys()].filter((rank) => index.ranks.nodes[rank] === node);
  const links = [...directions.keys()].map((port) => node * directions.length + port);
  const used = links.filter((link) => loads[link] > 0);
  const ofRanks = ranks.map((rank) => rankFound(index, rank).lines);
  return {
    title: `node ${index.nodes.ids[node]}`,
    rows: [
      ...nodeRows(index, node).slice(1),
      ["ranks", ranks.map((rank) => `rank ${rank}`).join(", ") || "none"],
      ...used.map((link) => [linkName(index, link), `busy for ${percent(loads[link] / 1000)}`]),
    ],
    lines: ranks.length
      ? ofRanks[0].map(({ name, shares }, part) => ({
          name,
          shares: shares.map((_, bin) => ofRanks.reduce((sum, lines) => sum + lines[part].shares[bin], 0) / ranks.length),
        }))
      : used.map((link) => ({ name: linkName(index, link), shares: sharesOf(timelines, link) })),
    stacked: ranks.length > 0,
    of: ranks.length ? index.ranks.timelines : timelines,
  };
}

/** @type {(index: Index, link: number) => string} */
const linkName = ({ nodes, links: { directions } }, link) =>
  `${nodes.ids[Math.floor(link / directions.length)]} ${directions[link % directions.length]}`;

/** @type {(index: Index, link: number) => Found} */
const linkFound = (index, link) => ({
  title: `link ${linkName(index, link)}`,
  rows: [...nodeRows(index, Math.floor(link / index.links.directions.length)), ["busy for", percent(index.links.loads[link] / 1000)]],
  lines: [{ name: "busy", shares: sharesOf(index.links.timelines, link) }],
  stacked: false,
  of: index.links.timelines,
});

/** @type {(index: Index, file: number) => Found} */
function fileFound({ files }, file) {
  const { path, area, rank, seconds: time, calls, writtenBytes, readBytes } = files.paths[file];
  return {
    title: `file ${path}`,
    rows: [
      ["area", area],
      ["its lowest user", `rank ${rank}`],
      ["time of all ranks", seconds(time)],
      ["calls", count(calls)],
      ["written", bytes(writtenBytes)],
      ["read", bytes(readBytes)],
    ],
    lines: [{ name: "in calls on it", shares: sharesOf(files.timelines, file) }],
    stacked: false,
    of: files.timelines,
  };
}

/** The files whose paths have all pieces between the stars, with one of that very name first. @type {(index: Index, text: string) => number[]} */
function filesLike({ files: { paths } }, text) {
  const pieces = text.toLowerCase().split("*");
  const like = [...paths.keys()].filter((file) => pieces.every((piece) => paths[file].path.toLowerCase().includes(piece)));
  return like.sort((one, other) => Number(paths[other].path === text) - Number(paths[one].path === text));
}

/** @type {(index: Index, words: string) => Found | undefined} */
function onTorus(index, words) {
  const [, place, direction] = words.match(/^(?:node |link )?(0x\w+|\(?[\d, ]+\)?)\s*(\S*)$/) ?? [];
  const { ids, coordinates, physical } = index.nodes;
  const tuple = `(${place?.replace(/[() ]/g, "")})`;
  const node = Math.max(
    ids.findIndex((id) => id.toLowerCase() === place),
    coordinates.indexOf(tuple),
    physical.indexOf(tuple),
  );
  const port = index.links.directions.findIndex((name) => name.toLowerCase() === direction);
  if (node < 0 || (direction && port < 0)) {
    return undefined;
  }
  return direction ? linkFound(index, node * index.links.directions.length + port) : nodeFound(index, node);
}

/** @type {(index: Index, text: string) => Found | undefined} */
function search(index, text) {
  // A Japanese keyboard types wide digits.
  const words = text.normalize("NFKC").toLowerCase().trim();
  const rank = words.match(/^(?:rank\s*)?(\d+)$/);
  if (rank && Number(rank[1]) < index.ranks.nodes.length) {
    return rankFound(index, Number(rank[1]));
  } else if (/^(the )?slowest( rank)?$/.test(words)) {
    return rankFound(index, placeOfGreatest(index.ranks.times.map(([computation, , io, library]) => computation + io + library)));
  } else if (/^(the )?busiest( link)?$/.test(words)) {
    return linkFound(index, placeOfGreatest(index.links.loads));
  }
  const [file] = filesLike(index, text);
  return onTorus(index, words) ?? (file === undefined ? undefined : fileFound(index, file));
}

/** Shows what the search box names. @type {() => Promise<void>} */
async function drawFound() {
  const text = byId("find").value.trim();
  const id = `index-${byId("job").value}-${launch().number}`;
  const index = text && byId(id) ? await indexOf(id) : undefined;
  if (text !== byId("find").value.trim()) {
    return;
  }
  const found = index && search(index, text);
  const missing = index
    ? `This launch has no such rank, node, link or file.${index.files.leftOut ? ` Its ${index.files.leftOut} fastest files are left out.` : ""}`
    : "This launch is left out of the search, to keep the page small.";
  const others = index && found?.title.startsWith("file ") ? filesLike(index, text).slice(1, MOST_LISTED) : [];
  fill(
    "find-note",
    text && !found ? missing : "",
    ...(others.length ? ["Also: "] : []),
    ...others.flatMap((file) => [findable(index?.files.paths[file].path ?? ""), " "]),
  );
  if (show("found", Boolean(found)) && found) {
    const { timeline, seconds: length } = launch();
    fill("found-title", found.title);
    fill("found-facts", ...found.rows.map(([name, value]) => element("div", [element("dt", linked(name)), element("dd", linked(value))])));
    const traced = timeline.ranks.filter((rank) => rank === found.rank);
    draw(
      "found-timeline",
      traced.length ? charts.timeline(timeline, traced, length) : charts.shares(found.lines, found.stacked, found.of.binSeconds, length),
    );
  }
}

/** Searches for what was clicked. @type {(text: string) => void} */
function goTo(text) {
  byId("find").value = text;
  byId("finder").scrollIntoView();
  drawFound();
}
