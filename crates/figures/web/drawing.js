// What the figures' scripts share. Rust computes every shape; a script draws only what depends on
// the reader's zoom or viewpoint, in the styles of src/draw/style.rs.

const LARGEST = 17;
const TICK_TEXT = 'font-size="13" fill="#495057"';
const GRID = 'fill="none" stroke="#e6e9ec"';

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const escapeText = (text) => text.replace(/[&<]/g, (mark) => (mark === "&" ? "&amp;" : "&lt;"));

const line = (points) =>
  points.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
const path = (data, style) => (data ? `<path d="${data}" ${style}/>` : "");
const text = ([x, y], content, anchor, style = "") =>
  `<text x="${x.toFixed(1)}" y="${(y + 5).toFixed(1)}" text-anchor="${anchor}" ${style}>` +
  `${escapeText(content)}</text>`;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${LARGEST}px Arial, sans-serif`;
/** About how wide a label can get. */
const labelWidth = (content) => ruler.measureText(content).width;

/** A new element. Children that are strings stay text. */
function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** Shows a command so that a line breaks between its words, and never within a flag. */
function showCommand(code, command) {
  const whole = (word) => (word.trim() ? element("span", { className: "rb-word" }, word) : word);
  code.replaceChildren(...(command.match(/\S+|\s/g) ?? []).map(whole));
}

/** Adds some advice and a button for each action under a picture, and gives the former. */
function addTools(svg, words, advice, actions) {
  const hint = element("span", { role: "status" }, advice);
  const buttons = Object.entries(actions).map(([name, action]) => button(words[name], action));
  svg.after(element("div", { className: "rb-tools" }, hint, ...buttons));
  return hint;
}

/** Where a pointer is, in a figure's own units. */
function pointerPlace(svg, event) {
  const place = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = place.matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

/** Calls `move` and then `end` with where a drag over a figure began and where it is. */
function onDrag(svg, { start = () => {}, move, end = () => {} }) {
  let from = null;
  svg.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    from = pointerPlace(svg, event);
    svg.setPointerCapture(event.pointerId);
    start();
  });
  svg.addEventListener("pointermove", (event) => from && move(from, pointerPlace(svg, event)));
  for (const name of ["pointerup", "pointercancel"]) {
    svg.addEventListener(name, (event) => {
      if (from) end(from, name === "pointerup" ? pointerPlace(svg, event) : from);
      from = null;
    });
  }
}

/** Makes an element answer to some keys. */
function onKeys(target, actions) {
  target.tabIndex = 0;
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/** The moving layers at one step; `toPath` turns a step's shape into path data. */
function moment(layers, steps, now, toPath = (shape) => shape) {
  const first = steps.findIndex((step) => step.part === steps[now].part);
  const spans = {
    now: [now, now + 1],
    before: [now - steps[now].follows, now],
    trail: [first, now + 1],
  };
  const ends = (span) => spans[span] ?? [Math.max(now - span.last, first), now];
  const draw = ({ styles, shapes }) => {
    const within = (span) => shapes.slice(...ends(span)).map(toPath);
    return styles.map(([style, span]) => path(within(span).join(""), style));
  };
  return layers.flatMap(draw).join("");
}

/** A figure that only swaps its finished run for its moving layers. */
function flatFigure(svg, { layers }, steps) {
  const result = svg.querySelector(".rb-result");
  const finished = result.innerHTML;
  return {
    show(now) {
      result.innerHTML = now < steps.length ? moment(layers, steps, now) : finished;
    },
  };
}
