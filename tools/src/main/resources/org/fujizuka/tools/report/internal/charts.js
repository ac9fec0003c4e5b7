// What each chart shows, as ECharts' options. The types are those of the records in org.fujizuka.tools.report.internal.
// biome-ignore-all lint/correctness/noUnusedVariables: the other files of the same script use them.

/** @typedef {Record<string, unknown>} Options */
/** @typedef {{group: number, times: number[][], slowest: number[]}} RankTimes */
/** @typedef {{ranks: number[], names: string[], spans: number[][]}} Timeline */
/** @typedef {{group: number, side: number, bytes: number[]}} Matrix */
/** @typedef {{own: boolean, edge: number, lengths: number[], rank: number[], load: number[], waiting: number[], node: string[], busiest: {cube: number, link: string, load: number} | null}} Torus */
/** @typedef {{directions: string[], mean: number[], most: number[], busiest: string[][]}} Links */
/** @typedef {{limitBytes: number, group: number, nodes: string[], bytes: number[]}} Memory */
/** @typedef {{group: number, nodes: string[], taken: number[], given: number[], busy: number[]}} Sios */
/** @typedef {{order: string, cells: string[][], reasons: string[], labels: string[], figures: Record<string, number[][]>}} Comparison */
/** @typedef {(value: number) => string} Format */
/** @typedef {{value: number[]}} Point */

const PARTS = ["computation", "waiting", "I/O", "MPI library", "idle", "start-up"];
const KINDS = [...PARTS.slice(0, 3), "idle", "never ended"];
const COLOURS = ["#2b7bba", "#e8891c", "#2e9e6b", "#8a6bbe", "#b8bec9", "#6b7484"];
const RAINBOW = ["#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"];
const KIND_COLOURS = [...COLOURS.slice(0, 3), COLOURS[4], "#c62828"];
const MARK = "#00b8d9";
const DARK = matchMedia("(prefers-color-scheme: dark)");

/** The highest value stands out most from the page. @type {() => string[]} */
function heatColours() {
  const colours = ["#fff6dc", "#fdc46b", "#ec6b2d", "#a81d2d", "#3d0a24"];
  return DARK.matches ? colours.reverse() : colours;
}

/** @type {(base: number, units: string[], first: number) => Format} */
const scaled = (base, units, first) => (value) => {
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log(value / first) / Math.log(base) + 1e-9)));
  return value === 0 ? "0" : `${Number((value / first / base ** step).toPrecision(4))} ${units[step]}`.trim();
};
const seconds = scaled(1000, ["ns", "µs", "ms", "s"], 1e-9);
const bytes = scaled(1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"], 1);
const count = scaled(1000, ["", "k", "M", "G"], 1);
/** @type {Format} */
const percent = (part) => `${Number((100 * part).toPrecision(3))} %`;
/** @type {(index: number, group: number, all?: number) => string} */
const range = (index, group, all = Infinity) => (group === 1 ? `${index}` : `${index * group}-${Math.min(all, (index + 1) * group) - 1}`);

/** Tooltips are drawn, not laid out as HTML, so that a user's text stays text. @type {(more: Options) => Options} */
const tooltip = (more) => ({ renderMode: "richText", confine: true, ...more });
/** @type {(format: Format, more?: Options) => Options} */
const amounts = (format, more = {}) => ({ type: "value", axisLabel: { formatter: format, hideOverlap: true }, ...more });
/** @type {(data: unknown[], name?: string) => Options & {data: unknown[]}} */
const categories = (data, name = "") => ({ type: "category", data, name, nameLocation: "middle", nameGap: 26 });
/** @type {(more?: Options) => Options} */
const margins = (more = {}) => ({ left: 8, right: 24, top: 32, bottom: 24, containLabel: true, ...more });

/** @type {(values: number[]) => number} */
const greatest = (values) => values.reduce((most, each) => Math.max(most, each), 0);

/** Its ticks are powers of two. @type {(values: number[]) => Options} */
function byteAxis(values) {
  const interval = 2 ** Math.ceil(Math.log2(Math.max(6, greatest(values)) / 6));
  return amounts(bytes, { interval, max: interval * Math.max(1, Math.ceil(greatest(values) / interval)) });
}

/** @type {(axis: Options, format: Format, series: (Options & {data: number[]})[]) => Options} */
const bars = (axis, format, series) => ({
  color: COLOURS,
  grid: margins(),
  legend: { type: "scroll", show: series.length > 1 },
  tooltip: tooltip({ trigger: "axis", valueFormatter: format }),
  xAxis: axis,
  yAxis: format === bytes ? byteAxis(series[0].data) : amounts(format),
  series: series.map((each) => ({ type: "bar", barMaxWidth: 48, ...each })),
});

/** @type {(x: Options, y: {data: unknown[]}, data: number[][], scale: Options, describe: (point: Point) => string) => Options} */
const heat = (x, y, data, scale, describe) => ({
  grid: { left: 72, right: 92, top: 8, bottom: 46 },
  tooltip: tooltip({ formatter: describe }),
  xAxis: x,
  yAxis: { ...y, nameGap: 56, axisLabel: { interval: Math.floor(y.data.length / 24) } },
  visualMap: { right: 0, top: "middle", dimension: 2, seriesIndex: 0, inRange: { color: heatColours() }, ...scale },
  series: [{ type: "heatmap", progressive: 0, data }],
});

const charts = {
  /** @type {(times: number[]) => Options} */
  split(times) {
    const rows = [times.slice(0, -1), times];
    const sums = rows.map((row) => row.reduce((sum, each) => sum + each) || 1);
    return {
      color: COLOURS,
      grid: margins({ top: 4, bottom: 4 }),
      tooltip: tooltip({ valueFormatter: percent }),
      xAxis: amounts(percent, { max: 1 }),
      yAxis: { ...categories(["after start-up", "the whole job"]), inverse: true },
      series: PARTS.map((name, part) => ({ type: "bar", stack: "all", name, data: rows.map((row, at) => (row[part] ?? 0) / sums[at]) })),
    };
  },

  /** @type {(rankTimes: RankTimes, ranks: number) => Options} */
  rankTimes: (rankTimes, ranks) =>
    bars(
      categories(
        rankTimes.times.map((_, bar) => range(bar, rankTimes.group, ranks)),
        "rank",
      ),
      seconds,
      PARTS.slice(0, -1).map((name, part) => ({
        name,
        stack: "all",
        barCategoryGap: "0%",
        data: rankTimes.times.map((each) => each[part]),
      })),
    ),

  /** @type {(timeline: Timeline, shown: number[], length: number) => Options} */
  timeline(timeline, shown, length) {
    // What never ended goes on past the end.
    const end = length * (timeline.spans.some((span) => span[8]) ? 1.15 : 1);
    const spans = timeline.spans
      .map(([row, from, to, ...rest]) => [shown.indexOf(timeline.ranks[row]), from / 1e9, to / 1e9, ...rest])
      .filter(([row]) => row >= 0);
    /** @type {(frame: unknown, api: {value(at: number): number, coord(point: number[]): number[], size(extent: number[]): number[]}) => Options} */
    const renderItem = (_, api) => {
      const [x, y] = api.coord([api.value(1), api.value(0)]);
      const width = Math.max(0.5, api.coord([api.value(8) ? end : api.value(2), 0])[0] - x);
      const height = Math.min(28, 0.8 * api.size([0, 1])[1]);
      return {
        type: "rect",
        shape: { x, y: y - height / 2, width, height },
        style: { fill: KIND_COLOURS[api.value(8) ? 4 : api.value(3)], opacity: api.value(5) > 1 ? 0.6 : 1 },
      };
    };
    /** @type {(point: Point) => string} */
    const describe = ({ value: [row, from, to, , name, parts, peer, size, open] }) =>
      `rank ${shown[row]}: ${timeline.names[name]}${open ? ", which never ended" : ""}${parts > 1 ? ` (${parts} merged)` : ""}` +
      `\n${seconds(to - from)} from ${seconds(from)}${peer >= 0 ? `\n${bytes(size)}, with rank ${peer}` : ""}`;
    /** @type {(span: number[]) => number} */
    const kind = (span) => (span[8] ? 4 : span[3]);
    return {
      color: KIND_COLOURS,
      grid: margins({ bottom: 40 }),
      legend: { type: "scroll", data: KINDS.filter((_, index) => spans.some((span) => kind(span) === index)) },
      tooltip: tooltip({ formatter: describe }),
      dataZoom: [{ type: "slider", filterMode: "weakFilter", height: 20, bottom: 8, showDataShadow: false, labelFormatter: "" }],
      xAxis: amounts(seconds, { min: 0, max: end }),
      yAxis: { ...categories(shown), inverse: true },
      series: KINDS.map((name, index) => ({
        type: "custom",
        name,
        clip: true,
        progressive: 0,
        renderItem,
        encode: { x: [1, 9], y: 0 },
        data: spans.filter((span) => kind(span) === index).map((span) => [...span, span[8] ? end : span[2]]),
      })),
    };
  },

  /** @type {(lines: {name: string, shares: number[]}[], stacked: boolean, binSeconds: number, length: number) => Options} */
  shares: (lines, stacked, binSeconds, length) => ({
    color: COLOURS,
    grid: margins(),
    legend: { type: "scroll" },
    tooltip: tooltip({ trigger: "axis", valueFormatter: percent }),
    xAxis: amounts(seconds, {
      min: 0,
      max: length,
      axisPointer: { label: { formatter: (/** @type {{value: number}} */ { value }) => seconds(value) } },
    }),
    yAxis: amounts(percent, { min: 0, max: 1 }),
    series: lines.map(({ name, shares }) => ({
      type: "line",
      name,
      step: "end",
      showSymbol: false,
      lineStyle: { width: 1 },
      areaStyle: { opacity: stacked ? 1 : 0.4 },
      stack: stacked ? "all" : name,
      data: [...shares.map((share, bin) => [bin * binSeconds, share]), [length, shares.at(-1)]],
    })),
  }),

  /** @type {(matrix: Matrix, ranks: number, logarithmic: boolean) => Options} */
  matrix({ group, side, bytes: cells }, ranks, logarithmic) {
    const starts = Array.from({ length: side }, (_, index) => index * group);
    const data = cells
      .map((size, at) => [at % side, Math.floor(at / side), logarithmic ? Math.log2(size) : size, size])
      .filter((cell) => cell[3] > 0);
    const most = Math.max(2, greatest(cells));
    return heat(
      categories(starts, "to rank"),
      { ...categories(starts, "from rank"), inverse: true },
      data,
      { min: 0, max: logarithmic ? Math.log2(most) : most, text: [bytes(most), "0"], hoverLink: false },
      ({ value: [to, from, , size] }) => `${range(from, group, ranks)} to ${range(to, group, ranks)}: ${bytes(size)}`,
    );
  },

  /** @type {(torus: Torus, shown: "load" | "rank" | "waiting", slice: number) => Options} */
  torus(torus, shown, slice) {
    const [width, depth] = torus.lengths;
    /** @type {(length: number) => number[]} */
    const starts = (length) => Array.from({ length }, (_, index) => index * torus.edge);
    const data = Array.from({ length: width * depth }, (_, at) => [at % width, Math.floor(at / width), slice * width * depth + at])
      .filter(([, , cube]) => (shown === "load" ? torus.load : torus.rank)[cube] >= 0)
      .map(([x, y, cube]) => [x, y, torus[shown][cube], cube]);
    // An idle torus must not look hot.
    const most = Math.max(shown === "rank" ? 1 : 0.25, greatest(torus[shown]));
    const cells = heat(
      categories(starts(width), "X"),
      categories(starts(depth), "Y"),
      data,
      {
        min: 0,
        max: most,
        text: [shown === "rank" ? `rank ${most}` : percent(most), "0"],
        hoverLink: false,
        inRange: { color: shown === "rank" ? RAINBOW : heatColours() },
      },
      ({ value: [x, y, , cube] }) =>
        `(${[x, y, slice].map((each) => each * torus.edge)}): ${torus.rank[cube] < 0 ? "no rank" : `rank ${torus.rank[cube]}`}` +
        `\nbusiest link ${percent(torus.load[cube])}\nwaiting ${percent(torus.waiting[cube])}`,
    );
    const ring = {
      type: "scatter",
      name: "the busiest link",
      symbolSize: 26,
      itemStyle: { color: "transparent", borderColor: MARK, borderWidth: 4, opacity: 1 },
      label: {
        show: true,
        position: "inside",
        formatter: torus.busiest?.link.split(" ")[1],
        color: "#fff",
        textBorderColor: "#000",
        textBorderWidth: 2,
      },
      data: data.filter(([, , , cube]) => cube === torus.busiest?.cube),
    };
    return { ...cells, series: [.../** @type {Options[]} */ (cells.series), ring] };
  },

  /** @type {(links: Links) => Options} */
  directions: (links) =>
    bars(categories(links.directions), percent, [
      { name: "mean", data: links.mean },
      { name: "busiest", data: links.most },
    ]),

  /** @type {(values: number[], format: Format) => Options} */
  hops: (values, format) => bars(categories([...values.keys()], "hops"), format, [{ data: values }]),

  /** @type {(memory: Memory) => Options} */
  memory: (memory) =>
    bars(categories(memory.nodes, "node"), bytes, [{ data: memory.bytes, barCategoryGap: memory.nodes.length > 64 ? "0%" : "20%" }]),

  /** @type {(sios: Sios) => Options} */
  sios: (sios) => ({
    ...bars(categories(sios.nodes, "SIO"), bytes, [
      { name: "from nodes", stack: "all", data: sios.taken },
      { name: "to nodes", stack: "all", data: sios.given },
      { name: "SSD busy", type: "scatter", symbolSize: 6, yAxisIndex: 1, data: sios.busy, tooltip: { valueFormatter: percent } },
    ]),
    yAxis: [
      byteAxis(sios.taken.map((each, at) => each + sios.given[at])),
      amounts(percent, { min: 0, max: 1, splitLine: { show: false } }),
    ],
  }),

  /** @type {(comparison: Comparison, measure: string) => Options} */
  ranking({ labels, figures }, measure) {
    /** @type {Format} */
    const plain = (value) => `${Number(value.toPrecision(4))}${measure === "energy" ? " J" : ""}`;
    /** @type {Format} */
    const format = measure.startsWith("time") ? seconds : measure === "memory" ? bytes : plain;
    const rows = figures[measure];
    const ends = rows.some(([least, , most]) => least < most) ? [0, 2] : [];
    return {
      ...bars({}, format, [
        { name: measure, data: rows.map((row) => row[1]) },
        ...ends.map((end) => ({
          name: end ? "most" : "least",
          type: "scatter",
          symbol: "rect",
          symbolSize: [3, 18],
          data: rows.map((row) => row[end]),
        })),
      ]),
      xAxis: format === bytes ? byteAxis(rows.flat()) : amounts(format),
      yAxis: { ...categories(labels), inverse: true, axisLabel: { width: Math.min(320, innerWidth / 3), overflow: "truncate" } },
    };
  },
};
