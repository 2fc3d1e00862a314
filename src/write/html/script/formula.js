// A condition as marked text and as a tree. Both light up with a test's states, a letter a node.

/** @type {Record<string, [classes: string, value: string]>} */
const STATES = {
  T: ["true decisive", "T"],
  F: ["false decisive", "F"],
  t: ["true masked", "T"],
  f: ["false masked", "F"],
  1: ["skipped", "T"],
  0: ["skipped", "F"],
  "-": ["skipped", "–"],
};

/** @type {Record<string, string>} */
const OPERATORS = { "&&": "and", "||": "or", "^": "xor", "!": "not", "->": "→", "<->": "↔" };

const MOST_IN_VIEW = 30;
const ROW = 26;
const LEVEL = 54;
const CHARACTER = 7.3;
const LONGEST_LEAF = 44;

/** @typedef {{element: Element, light: (row: Row | undefined) => void}} Lamp */
/** @typedef {{text: string, node: number, tree: Tree}} Clause `node` is its position in a test's states. */

/** @type {(tree: Tree, clause: number) => string} */
const clauseText = (tree, clause) => tree.pieces[2 * clause + 1];

/** @type {(trees: Tree[]) => Clause[]} */
const clausesOf = (trees) =>
  trees.flatMap((tree) =>
    tree.nodes.flatMap((node, at) =>
      typeof node === "number" ? [{ text: clauseText(tree, node), node: tree.first + at, tree }] : [],
    ),
  );

/** @type {(row: Row | undefined, node: number) => [string, string]} */
const stateOf = (row, node) => (row?.states ? STATES[row.states[node]] : ["", ""]);

/** @type {(element: Element, lamps: Lamp[]) => Lamp} */
const together = (element, lamps) => ({ element, light: (row) => lamps.forEach((lamp) => lamp.light(row)) });

/**
 * @param {Tree} tree
 * @returns {Lamp}
 */
function markedText(tree) {
  const pieces = tree.pieces.map((piece, at) => (at % 2 ? html("span", { class: "clause" }, piece) : piece));
  const element = html("span", {}, pieces);
  const clauses = clausesOf([tree]);
  /** @type {Lamp["light"]} */
  const light = (row) =>
    clauses.forEach(({ node }, clause) => {
      const [classes, value] = stateOf(row, node);
      fill(element.children[clause], { class: `clause ${classes}`, "data-value": value }, []);
    });
  return { element, light };
}

/**
 * A decision that is one condition.
 * @param {Tree} tree
 */
function formulaText(tree) {
  const text = markedText(tree);
  const element = html("div", { class: "formula", tabindex: 0 }, text.element);
  // A long text scrolls in its box. The box has its size only once it is on the page.
  const scroll = () => {
    const first = element.querySelector(".decisive");
    if (tree.pieces.length > 2 * MOST_IN_VIEW + 1 && first instanceof HTMLElement)
      element.scrollTop = first.offsetTop - ROW;
  };
  return together(element, [text, { element, light: () => requestAnimationFrame(scroll) }]);
}

/** @typedef {{y: number, depth: number, parent: Spot | null, isLeaf: boolean, label: string}} Spot */

/**
 * The leaves get a row each, and an operator stands midway between its first and last operands.
 * @param {Tree} tree
 */
function layOut(tree) {
  /** @type {Spot[]} */
  const pending = [];
  let rows = 0;
  const spots = tree.nodes.map((node) => {
    const [label, count] = typeof node === "number" ? [clauseText(tree, node), 0] : node;
    const operands = pending.splice(pending.length - count);
    const y = count ? (operands[0].y + operands[count - 1].y) / 2 : ROW * (rows++ + 0.5);
    /** @type {Spot} */
    const spot = { y, depth: 0, parent: null, isLeaf: count === 0, label: count ? OPERATORS[label] : label };
    for (const operand of operands) operand.parent = spot;
    pending.push(spot);
    return spot;
  });
  for (const spot of [...spots].reverse()) spot.depth = spot.parent ? spot.parent.depth + 1 : 0;
  return { spots, height: ROW * rows };
}

/** @type {(spot: Spot) => string} */
const shortLabel = ({ label }) =>
  label.length > LONGEST_LEAF ? `${[...label].slice(0, LONGEST_LEAF - 1).join("")}…` : label;

/** @type {(spot: Spot) => number} */
const boxWidth = (spot) => (spot.isLeaf ? 30 + CHARACTER * shortLabel(spot).length : 36);

/** @param {Spot} spot */
function drawNode(spot) {
  const width = boxWidth(spot);
  const value = svg("text", { class: "value", x: width - 13, y: 4 });
  const label = svg("text", spot.isLeaf ? { x: 8, y: 4 } : { x: width / 2, y: 4, class: "operator" }, shortLabel(spot));
  const box = svg("rect", { y: -10, width, height: 20, rx: spot.isLeaf ? 4 : 10 });
  const parts = [box, label, spot.isLeaf && value, spot.isLeaf && svg("title", {}, spot.label)];
  return { group: svg("g", { transform: `translate(${1 + LEVEL * spot.depth} ${spot.y})` }, parts), value };
}

/** @type {(spot: Spot) => SVGElement} */
const drawEdge = ({ depth, y, parent }) =>
  svg("path", { d: parent ? `M${LEVEL * parent.depth + 37} ${parent.y}h9V${y}H${1 + LEVEL * depth}` : "" });

/**
 * @param {Tree} tree
 * @returns {Lamp}
 */
function drawnTree(tree) {
  const { spots, height } = layOut(tree);
  const width = spots.reduce((most, spot) => Math.max(most, LEVEL * spot.depth + boxWidth(spot) + 2), 0);
  const [nodes, edges] = [spots.map(drawNode), spots.map(drawEdge)];
  const [below, above] = [svg("g", {}, edges), svg("g")];
  const attributes = { class: "tree", width, height, viewBox: `0 0 ${width} ${height}`, role: "img" };
  const element = svg(
    "svg",
    { ...attributes, "aria-label": `The tree of ${tree.name ?? "the decision"}` },
    below,
    above,
    nodes.map((it) => it.group),
  );
  /** @type {Lamp["light"]} */
  const light = (row) =>
    nodes.forEach(({ group, value }, at) => {
      const [classes, letter] = stateOf(row, tree.first + at);
      group.setAttribute("class", classes);
      edges[at].setAttribute("class", classes);
      value.textContent = letter;
      // Edges share their first stretch, where the lit one must show.
      (classes.endsWith("decisive") ? above : below).append(edges[at]);
    });
  return { element, light };
}

const legend = () =>
  html(
    "p",
    { class: "legend" },
    html("span", { class: "clause true decisive" }, "true"),
    html("span", { class: "clause false decisive" }, "false"),
    " decides the outcome ",
    html("span", { class: "clause masked" }, "masked"),
    html("span", { class: "clause skipped" }, "not evaluated"),
  );
