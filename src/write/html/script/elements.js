// The pieces that every view is built from. Text enters the page only as text nodes and attribute values.

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | (() => void)>} Attributes
 */

/** While the page is being printed, nothing is folded away or left for later. */
const paper = { isPrinting: false };

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is an event's listener; false and null leave the attribute out.
 * @param {(Child | Child[])[]} children
 * @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: (Child | Child[])[]) => HTMLElementTagNameMap[K]} */
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(text: string) => HTMLElement} */
const code = (text) => html("code", {}, text);

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
const note = (...children) => html("p", { class: "note" }, ...children);

/** @type {(standing: {tone: Tone, word: string}) => HTMLElement} */
const badge = ({ tone, word }) => html("span", { class: `badge ${tone}` }, word);

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
const block = (title, ...children) => html("div", { class: "block" }, html("h3", {}, title), ...children);

/** @type {(text: string, isNumber?: boolean) => HTMLTableCellElement} */
const heading = (text, isNumber = false) => html("th", { scope: "col", class: isNumber && "number" }, text);

/** @type {(count: number, tone?: Tone) => HTMLElement} */
const countCell = (count, tone) => html("td", { class: `number ${count ? (tone ?? "") : "zero"}` }, grouped(count));

/**
 * A sentence whose passages between backquotes are code.
 * @type {(text: string) => Child[]}
 */
const prose = (text) => text.split(/`` (.+?) ``|`([^`]+)`/).map((part, at) => (at % 3 && part ? code(part) : part));

/** @type {(rest: number, noun: string) => Child} */
const leftOut = (rest, noun) => rest > 0 && note(`and ${counted(rest, `more ${noun}`)}`);

/** @type {(faults: FaultList) => Child[]} */
const faultList = ({ count, listed }) => [
  html(
    "ul",
    { class: "faults" },
    listed.map(([id, change]) => faultItem(id, change)),
  ),
  leftOut(count - listed.length, "fault"),
];

/** @type {(id: string, change: string, ...more: Child[]) => HTMLElement} */
const faultItem = (id, change, ...more) =>
  html(
    "li",
    {},
    html("span", { class: "change" }, prose(change)),
    html("small", { title: CLASSES.get(id.split(".")[1]) }, id),
    more,
  );

/**
 * Something that is drawn only once it is unfolded.
 * @param {Child[]} title
 * @param {boolean} isOpen
 * @param {() => Child[]} draw
 */
function fold(title, isOpen, draw) {
  const details = html("details", { open: isOpen }, html("summary", {}, title));
  const unfold = () => void (details.children.length === 1 && fill(details, {}, draw()));
  if (isOpen) unfold();
  return fill(details, { toggle: unfold }, []);
}

/**
 * A table that draws `step` rows at first, and more when asked.
 * @template T
 * @param {Child[]} headings
 * @param {T[]} items
 * @param {(item: T, at: number) => HTMLElement} draw
 */
function table(headings, items, draw, step = 100) {
  const body = html("tbody");
  const more = html("button", { class: "more", click: () => reveal(2 * body.rows.length) });
  /** @param {number} count */
  const reveal = (count) => {
    for (let at = body.rows.length; at < Math.min(count, items.length); at++) body.append(draw(items[at], at));
    more.textContent = `Show more (${grouped(body.rows.length)} of ${grouped(items.length)} shown)`;
    more.hidden = body.rows.length === items.length;
  };
  reveal(paper.isPrinting ? Infinity : step);
  const head = html("thead", {}, html("tr", {}, headings));
  return { element: html("div", { class: "scroll" }, html("table", {}, head, body), more), body, reveal };
}

/**
 * A bar whose parts have the widths of their counts.
 * @type {(parts: [kind: string, count: number][]) => HTMLElement}
 */
const bar = (parts) =>
  html(
    "span",
    { class: "bar", role: "img", "aria-label": parts.map(([kind, count]) => `${count} ${kind}`).join(", ") },
    parts.map(([kind, count]) => count > 0 && html("i", { class: kind, style: `flex-grow: ${count}` })),
  );

/** @type {(tally: Omit<Tally, "total">) => HTMLElement} */
const verdictBar = ({ detected, survived, undecided, equivalent }) =>
  bar([
    ["detected", detected],
    ["survived", survived],
    ["undecided", undecided],
    ["equivalent", equivalent],
  ]);
