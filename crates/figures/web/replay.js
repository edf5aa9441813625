// The replay's controls. One position, from the first step to the result, drives every part.

const TRACE_ROWS = 7;
const FIGURES_BEFORE_PANEL = 3;
/** Steps a second. */
const SPEEDS = [1, 2, 5, 20];
const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 3v10L4 8z",
  forward: "M5 3v10l7-5z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};

function iconButton(name, words, onclick) {
  const made = Object.assign(button("", onclick), { title: words[name], ariaLabel: words[name] });
  made.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return made;
}

/** The rows of the trace round the current step; a click on one goes to it. */
function traceTable(header, steps, seek) {
  const body = element("tbody");
  const head = element("tr", {}, ...header.map((name) => element("th", {}, name)));
  const table = element("table", {}, element("thead", {}, head), body);
  const cellOf = (cell) =>
    element("td", {}, cell.startsWith("!") ? element("em", {}, cell.slice(1)) : cell);
  const rowOf = (at, now) => {
    const cells = steps[at].cells.split("\t").map(cellOf);
    const row = element("tr", { onclick: () => seek(at) }, ...cells);
    row.classList.toggle("rb-after-gap", at > 0 && !steps[at].follows);
    if (at === now) row.ariaCurrent = "step";
    return row;
  };
  return {
    element: element("div", { className: "rb-trace" }, table),
    show(now) {
      const length = Math.min(TRACE_ROWS, steps.length);
      const first = clamp(now - (TRACE_ROWS >> 1), 0, steps.length - length);
      body.replaceChildren(...Array.from({ length }, (_, at) => rowOf(first + at, now)));
    },
  };
}

/** What the marks mean that only a replay has. */
function movingLegend(keys) {
  const key = ({ shape, style, label }) => {
    const made = element("span");
    const mark = path(`M0 0${shape}`, style);
    made.innerHTML = `<svg class="rb-swatch" viewBox="-13 -11 26 22">${mark}</svg>`;
    made.append(label);
    return made;
  };
  return element("div", { className: "rb-keys" }, ...keys.map(key));
}

function animateFigure(svg, script, steps, words) {
  if (script.solid) return solidFigure(svg, script.solid, steps, words);
  if (script.history) return historyFigure(svg, script.history, steps, words);
  return flatFigure(svg, script, steps);
}

/** For each replay, what puts its figures back as their captions describe them. */
const finishers = new WeakMap();

function finishAll() {
  for (const root of document.querySelectorAll(".rb-replay")) finishers.get(root)?.();
}

/**
 * Brings one `.rb-replay` to life, at its result. A replay that takes the place of another keeps
 * that one's viewpoints and speed.
 */
function mount(root, previous) {
  const { words, steps, ...data } = JSON.parse(root.querySelector("script").textContent);
  const pictures = [...root.querySelectorAll(".rb-figure > svg")];
  const figures = pictures.map((svg, at) => animateFigure(svg, data.figures[at], steps, words));
  let [now, timer] = [steps.length, null];

  function describe() {
    const [headline, ...lines] = steps[now]?.lines ?? data.ending;
    const paragraphs = lines.map((content) => element("p", {}, content));
    working.replaceChildren(element("p", { className: "rb-headline" }, headline), ...paragraphs);
    Object.assign(scrubber, { value: now, ariaValueText: headline });
    legend.classList.toggle("rb-idle", now === steps.length);
    trace.show(now);
  }

  function show(position) {
    now = clamp(position, 0, steps.length);
    figures.forEach((figure, at) => {
      // Weight space follows the first class, and stays at its result while the others train.
      const done = steps[now]?.part > 0 && pictures[at].closest(".rb-weight-space");
      figure.show(done ? steps.length : now);
    });
    describe();
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, 1000 / speed.value) : null;
    play.textContent = playing ? words.pause : words.play;
    // A screen reader could not keep up with a playing run.
    working.ariaLive = playing ? "off" : "polite";
  }

  function advance() {
    show(now + 1);
    if (now === steps.length || !root.isConnected) setPlaying(false);
  }

  function seek(position) {
    setPlaying(false);
    show(position);
  }

  const play = button(words.play, () => {
    if (!timer && now === steps.length) show(0);
    setPlaying(!timer);
  });
  play.className = "rb-play";
  const scrubber = element("input", {
    type: "range",
    min: 0,
    max: steps.length,
    ariaLabel: words.position,
  });
  scrubber.oninput = () => seek(scrubber.valueAsNumber);
  const speed = element("select", { ariaLabel: words.speed, title: words.speed });
  speed.append(...SPEEDS.map((value) => element("option", { value }, `${value}×`)));
  speed.value = previous?.speed() ?? (steps.length > 30 ? 5 : 1);
  speed.onchange = () => setPlaying(Boolean(timer));
  const controls = element(
    "div",
    { className: "rb-controls" },
    play,
    iconButton("start", words, () => seek(0)),
    iconButton("back", words, () => seek(now - 1)),
    // From the result, the next step is the first.
    iconButton("forward", words, () => seek((now + 1) % (steps.length + 1))),
    iconButton("end", words, () => seek(steps.length)),
    scrubber,
    speed,
  );
  const working = element("div", { className: "rb-working", ariaLive: "polite" });
  const legend = movingLegend(data.keys);
  const trace = traceTable(data.header, steps, seek);
  // A fit that is made at once has its working, and nothing to play.
  const parts = steps.length ? [controls, legend, working, trace.element] : [working];
  const panel = element("div", { className: "rb-panel" }, ...parts);
  const grid = root.querySelector(".rb-figures");
  grid.insertBefore(panel, grid.children[FIGURES_BEFORE_PANEL] ?? null);
  describe();
  finishers.set(root, () => {
    seek(steps.length);
    for (const figure of figures) figure.reset?.();
  });

  const kinds = pictures.map((svg) => svg.parentElement.className);
  for (const [at, kind] of kinds.entries()) {
    const view = previous?.view(kind);
    if (view) figures[at].turn?.(view);
  }
  return { speed: () => speed.value, view: (kind) => figures[kinds.indexOf(kind)]?.view?.() };
}

for (const root of document.querySelectorAll(".rb-replay")) mount(root);
window.addEventListener("beforeprint", finishAll);
matchMedia("print").addEventListener("change", ({ matches }) => matches && finishAll());
// All but `mount` are for the report's and the playground's own scripts.
window.rosenblatt = { mount, element, showCommand, pointerPlace, clamp, path, text };
window.rosenblatt.axes = { around, scale, roundTicks, widest, drawAxes };
