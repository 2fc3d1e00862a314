// Strategies side by side: size plotted against score, the figures, and the survivors by class.

const PLOT = { width: 500, height: 290, left: 52, right: 16, labels: 84, top: 22, bottom: 44 };

/**
 * The strategies summed over `comparisons`. One that some decision refused has no comparable total.
 * @param {Comparison[]} comparisons
 * @returns {Comparison}
 */
function summed(comparisons) {
  const [{ faults, strategies }] = comparisons;
  const totals = strategies.map(({ title }, at) => {
    const all = comparisons.map((it) => it.strategies[at]);
    const refusals = sum(all, (it) => Number(it.tests === null));
    if (refusals)
      return {
        title,
        tests: null,
        refused: `${title} was refused for ${counted(refusals, "decision")}`,
        scores: [],
        survivors: [],
      };
    /** @type {Map<string, number>} */
    const survivors = new Map();
    for (const [name, count] of all.flatMap((it) => it.survivors))
      survivors.set(name, count + (survivors.get(name) ?? 0));
    const scores = faults.map((_, set) => totalOf(all.map((it) => it.scores[set])));
    return { title, tests: sum(all, (it) => it.tests ?? 0), refused: null, scores, survivors: [...survivors] };
  });
  return { faults: faults.map(([name]) => [name, ""]), strategies: totals };
}

/**
 * Round numbers from at most `low` to at least `high`: evenly spaced, or 1, 2, 5, 10 and so on.
 * @param {number} low
 * @param {number} high
 * @param {boolean} isLogarithmic
 */
function ticks(low, high, isLogarithmic) {
  const round = Array.from({ length: 36 }, (_, at) => [1, 2, 5][at % 3] * 10 ** Math.floor(at / 3));
  if (isLogarithmic) {
    const spaced = high > 300 * low ? round.filter((_, at) => at % 3 === 0) : round;
    return spaced.filter((_, at) => spaced[at + 1] > low && !(spaced[at - 1] >= high));
  }
  const step = round.find((it) => (high - low) / it <= 5) ?? 1;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, at) => step * (first + at));
}

/** @typedef {{x: number, y: number, title: string, colour: number}} Mark */

/**
 * Each label takes the first line, going away from its mark, on which it touches no mark and no other label.
 * @param {Mark[]} marks
 */
function labels(marks) {
  const taken = marks.map(({ x, y }) => ({ left: x - 7, right: x + 7, y }));
  return marks.map(({ x, y, title, colour }) => {
    const width = 6.6 * title.length;
    const left = x + 13 + width > PLOT.width ? x - 13 - width : x + 13;
    const spot = { left, right: left + width, y };
    while (taken.some((it) => it.left < spot.right && spot.left < it.right && Math.abs(it.y - spot.y) < 14)) {
      spot.y += y < PLOT.height / 2 ? 5 : -5;
    }
    taken.push(spot);
    const edge = left > x ? spot.left : spot.right;
    const leader = spot.y !== y && svg("path", { d: `M${x} ${y}V${spot.y}H${(x + edge) / 2}` });
    const text = svg("text", { x: edge, y: spot.y + 4, "text-anchor": left > x ? "start" : "end" }, title);
    return svg("g", { class: `label series-${colour}` }, leader, text);
  });
}

/**
 * @param {Comparison} comparison
 * @param {number} set The choice of faults.
 */
function plot({ faults, strategies }, set) {
  const points = strategies.flatMap(({ title, tests, scores }, colour) =>
    tests === null ? [] : [{ title, colour, tests, score: scoreOf(scores[set]) }],
  );
  if (points.length === 0) return null;
  const [fewest, most] = [Math.min, Math.max].map((pick) => pick(...points.map((it) => it.tests)));
  const isLogarithmic = fewest > 0 && most > 5 * fewest;
  const across = ticks(fewest, most, isLogarithmic);
  const misses = ticks(0, 100 - Math.min(99, ...points.map((it) => it.score)), false);
  const warp = isLogarithmic ? Math.log : Number;
  const [from, to] = [across[0], across[across.length - 1]].map((tick) => warp(tick));
  const [right, bottom] = [PLOT.width - PLOT.right, PLOT.height - PLOT.bottom];
  /** @type {(tests: number) => number} */
  const x = (tests) => PLOT.left + 12 + ((warp(tests) - from) / (to - from)) * (right - PLOT.left - 12 - PLOT.labels);
  /** @type {(score: number) => number} */
  const y = (score) => PLOT.top + ((100 - score) / misses[misses.length - 1]) * (bottom - PLOT.top);
  const marks = points.map((it) => ({ ...it, x: x(it.tests), y: y(it.score) })).sort((a, b) => b.x - a.x);
  const axes = [
    ...misses.flatMap((miss) => [
      svg("path", { d: `M${PLOT.left} ${y(100 - miss)}H${right}` }),
      svg("text", { x: PLOT.left - 8, y: y(100 - miss) + 4, "text-anchor": "end" }, `${100 - miss}%`),
    ]),
    ...across.map((tick) => svg("text", { x: x(tick), y: bottom + 19, "text-anchor": "middle" }, grouped(tick))),
    svg(
      "text",
      { x: (PLOT.left + right) / 2, y: bottom + 38, "text-anchor": "middle" },
      isLogarithmic ? "tests (logarithmic)" : "tests",
    ),
  ];
  // Strategies that tie are rings around one another.
  const dots = marks.map((it, at) => {
    const r = 5.5 + 2.5 * sum(marks.slice(at + 1), (other) => Number(other.x === it.x && other.y === it.y));
    const tip = svg("title", {}, `${it.title}: ${counted(it.tests, "test")}, ${it.score}%`);
    return svg("circle", { class: `series-${it.colour}`, cx: it.x, cy: it.y, r }, tip);
  });
  const title = `Score against ${faults[set][0]} faults`;
  const attributes = { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title };
  return block(
    title,
    svg("svg", attributes, svg("g", { class: "axes" }, axes), labels(marks), dots),
    faults[set][1] && note(faults[set][1]),
  );
}

/** @param {Comparison} comparison */
function strategyTable({ faults, strategies }) {
  const headings = [heading("Strategy"), heading("Tests", true), ...faults.map(([name]) => heading(name, true))];
  const { element } = table(headings, strategies, ({ title, tests, scores }, at) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, html("i", { class: `swatch series-${at}` }), title),
      tests === null ? html("td", { class: "faint", colspan: 1 + faults.length }, "left out") : countCell(tests),
      scores.map((score) =>
        html("td", { class: scoreOf(score) === 100 ? "number good" : "number" }, percentage(score)),
      ),
    ),
  );
  return block(
    "Size and score",
    element,
    strategies.map(({ refused }) => refused && note(prose(`Left out: ${refused}.`))),
  );
}

/** @param {Comparison} comparison */
function survivorTable({ strategies }) {
  const losers = strategies.filter((it) => it.survivors.length > 0);
  const counts = losers.map((it) => new Map(it.survivors));
  const classes = [...CLASSES.keys()].filter((name) => counts.some((it) => it.has(name)));
  const { element } = table(
    [heading("Class"), ...losers.map((it) => heading(it.title.replace(" ", "\n"), true))],
    classes,
    (name) =>
      html(
        "tr",
        {},
        html("th", { scope: "row", title: CLASSES.get(name) }, name),
        counts.map((it) => countCell(it.get(name) ?? 0)),
      ),
  );
  element.classList.add("whole");
  return classes.length > 0 && block("Survivors by class", element);
}

/** @type {(comparison: Comparison) => Child[]} */
const comparisonView = (comparison) => [
  html(
    "div",
    { class: "columns" },
    comparison.faults.map((_, set) => plot(comparison, set)),
  ),
  html("div", { class: "columns" }, strategyTable(comparison), survivorTable(comparison)),
];
