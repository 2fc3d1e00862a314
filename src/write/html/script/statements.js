// A decision's outputs and named values as they were written, each with its conditions and its value in a test.

/** A longer condition is not looked for in its statement. */
const MOST_WORDS = 400;
const RULE = /(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|[^;{])+/g;
const BEFORE_CONDITION = /(?<=(?:^|[(,?:]|\b(?:if|when|then|else))\s*)(?<!\w)/.source;
const AFTER_CONDITION = /(?=\s*(?:$|[),?:]|\b(?:then|else)\b))/.source;

/**
 * The places in a text where a whole condition reads as `condition` does, apart from spaces.
 * @type {(condition: string, text: string) => RegExpExecArray[]}
 */
function placesOf(condition, text) {
  const words = (condition.match(/\w+|\S/g) ?? []).map((word) => word.replace(/\W/, "\\$&"));
  if (words.length > MOST_WORDS) return [];
  return [...text.matchAll(new RegExp(BEFORE_CONDITION + words.join("\\s*") + AFTER_CONDITION, "g"))];
}

/**
 * A line as written, with its conditions marked in their places. From the first one whose place is in doubt, as
 * when it is written with `and` or `in`, they stand below the line.
 * @param {string} line
 * @param {Tree[]} trees
 */
function markedLine(line, trees) {
  const [element, lamps] = [html("div"), trees.map(markedText)];
  const texts = trees.map((tree) => tree.pieces.join(""));
  let [end, placed] = [0, 0];
  for (const text of texts) {
    const places = placesOf(text, line.slice(end));
    if (places.length !== texts.slice(placed).filter((it) => it === text).length) break;
    element.append(line.slice(end, end + places[0].index), lamps[placed++].element);
    end += places[0].index + places[0][0].length;
  }
  const below = lamps.slice(placed).map((lamp) => html("div", { class: "condition" }, lamp.element));
  return together(fill(element, {}, [line.slice(end), below]), lamps);
}

/**
 * A statement's lines. Rules have one for the hit policy, one for each rule, and one for `otherwise`.
 * @param {string} text
 * @param {Tree[]} trees
 */
function markedLines(text, trees) {
  const rules = [...new Set(trees.flatMap((tree) => tree.rule ?? []))];
  const lines = text.replace(/ }$/, "").match(RULE) ?? [];
  if (rules.length === 0 || lines.length !== rules.length + 2) return [markedLine(text, trees)];
  /** @type {(at: number) => Tree[]} */
  const own = (at) => (at ? trees.filter((tree) => tree.rule === (rules[at - 1] ?? null)) : []);
  return lines.map((line, at) => markedLine(line.trim(), own(at)));
}

/**
 * @param {Decision} decision
 * @param {Statement} statement
 * @param {number} at
 */
function statementRow({ trees, statements }, { name, text, definition, output, trees: own }, at) {
  const conditions = own.map((it) => trees[it]);
  const isRepeated = own.length === 0 && text.startsWith("rules ") && text === statements[at - 1]?.text;
  const lines = isRepeated ? [] : markedLines(text, conditions);
  const value = html("td", { class: "worked" });
  const written = html("td", { class: "written" }, isRepeated ? "by the same rules" : lines.map((it) => it.element));
  const title = html("th", { scope: "row", class: output !== null && "result" }, name);
  const element = html("tr", {}, title, value, written);
  /** @type {Lamp["light"]} */
  const light = (row) => {
    const named = definition === null ? undefined : row?.named?.[definition];
    // A flawed row expects what the decision does not give.
    value.textContent = (output === null || row?.flaw ? named : row?.expected[output]) ?? "";
    element.classList.toggle("idle", output === null && named === null);
  };
  return together(element, [...lines, { element, light }]);
}

/** @param {Decision} decision */
function statementTable(decision) {
  const rows = decision.statements.map((it, at) => statementRow(decision, it, at));
  const body = html("tbody", {}, ...rows.map((it) => it.element));
  const attributes = { class: "formula statements", tabindex: 0, hidden: rows.length === 0 };
  return together(html("div", attributes, html("table", {}, body)), rows);
}
