// Adding, moving and deleting samples in the picture of sample space, by pointer or by keyboard.
// The picture is replaced after each change, so the listeners are on the stage that holds it.

/** How near to a sample a pointer must be to take hold of it, in pixels of the screen. */
const REACH = { mouse: 11, other: 20 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Where a sample lies on a picture's two axes. */
const placeOf = (sides, row) => sides.map((side, axis) => side.place(numberOf(row[axis])));

/** An axis on which values are short decimals, so that the run stays a hand calculation. */
function grained(side) {
  const { low, high } = side;
  const grain = 10 ** Math.floor(Math.log10((high - low) / 40));
  const snap = (value) => {
    const steps = clamp(
      Math.round(value / grain),
      Math.ceil(low / grain),
      Math.floor(high / grain),
    );
    return Number((steps * grain).toPrecision(15));
  };
  const stride = (finely) => grain * (finely ? 1 : Math.round((high - low) / 25 / grain));
  const nudge = (value, by, finely) => (by ? snap(numberOf(value) + by * stride(finely)) : value);
  return { ...side, snap, nudge };
}

/** Conversions between the two features and a figure's own units. */
function planeOf(figure) {
  const { frame, x, y } = JSON.parse(figure.dataset.axes);
  const { left, top, right, bottom } = frame;
  const sides = [axes.scale(x, left, right), axes.scale(y, bottom, top)].map(grained);
  return {
    svg: figure.querySelector("svg"),
    middle: sides.map(({ low, high, snap }) => snap((low + high) / 2)),
    window: sides.map(({ low, high }) => [low, high].map((end) => Number(end.toPrecision(15)))),
    holds: ([across, down]) => across >= left && across <= right && down >= top && down <= bottom,
    place: (values) => placeOf(sides, values),
    values: (place) => sides.map(({ snap, value }, axis) => snap(value(place[axis]))),
    nudge: (values, by, finely) => sides.map((it, at) => it.nudge(values[at], by[at], finely)),
  };
}

/**
 * `rows()` gives the samples. `change(rows, window, settled)` takes new ones, with the window that
 * keeps the picture still, and whether the gesture is over.
 */
function createEditor(stage, rows, change) {
  let plane = null;
  let cursor = null;
  /** The sample in hand, by pointer or by keyboard. */
  let held = null;
  /** Where the pointer went down, on which sample, and whether it has moved since. */
  let press = null;
  /** The sample that N last found, which may lie under another. */
  let found = null;

  const edit = (changed, settled = true) => change(changed, plane.window, settled);
  const remove = (row) => row !== null && edit(rows().toSpliced(row, 1));
  const carry = (row) => edit(rows().with(row, [...cursor, rows()[row][2]]), false);
  const add = () => brush() !== "delete" && edit([...rows(), [...cursor, brush()]]);

  function nearest(place, reach) {
    const gaps = rows().map((row) =>
      Math.hypot(...plane.place(row).map((at, axis) => at - place[axis])),
    );
    const least = Math.min(...gaps);
    return least <= reach ? gaps.lastIndexOf(least) : null;
  }

  function pointedAt(event) {
    const reach = (REACH[event.pointerType] ?? REACH.other) / plane.svg.getScreenCTM().a;
    return nearest(pointerPlace(plane.svg, event), reach);
  }

  const inPicture = (event) => plane?.svg.contains(event.target);

  function drawCursor() {
    plane.svg.querySelector(".cursor")?.remove();
    if (!cursor) return;
    const [x, y] = plane.place(cursor);
    const shape = held === null ? "m-14 0h8m12 0h8m-14-14v8m0 12v8" : "m-11-11h22v22h-22z";
    const classes = held === null ? "cursor" : "cursor holding";
    plane.svg.insertAdjacentHTML("beforeend", `<path class="${classes}" d="M${x} ${y}${shape}"/>`);
  }

  function release() {
    if (held !== null) edit(rows());
    [held, press] = [null, null];
    if (plane) drawCursor();
  }

  stage.addEventListener("pointerdown", (event) => {
    if (!inPicture(event) || event.button !== 0 || !event.isPrimary) return;
    const place = pointerPlace(plane.svg, event);
    press = { place, row: pointedAt(event), moved: false };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    if (!press || !plane) {
      if (inPicture(event)) plane.svg.classList.toggle("over-sample", pointedAt(event) !== null);
      return;
    }
    const place = pointerPlace(plane.svg, event);
    press.moved ||= Math.hypot(place[0] - press.place[0], place[1] - press.place[1]) > 4;
    if (!press.moved || press.row === null) return;
    [held, cursor] = [press.row, plane.values(place)];
    carry(held);
    drawCursor();
  });
  stage.addEventListener("pointerup", () => {
    if (!press) return;
    if (!press.moved && plane) {
      cursor = plane.values(press.place);
      if (brush() === "delete") remove(press.row);
      else if (press.row === null && plane.holds(press.place)) add();
    }
    release();
  });
  stage.addEventListener("pointercancel", release);
  stage.addEventListener("contextmenu", (event) => {
    if (!inPicture(event) || press || pointedAt(event) === null) return;
    event.preventDefault();
    remove(pointedAt(event));
  });

  stage.addEventListener("keydown", (event) => {
    if (event.target !== plane?.svg || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!isSame(rows()[found]?.slice(0, 2), cursor)) found = null;
    const under = held ?? found ?? nearest(plane.place(cursor), 6);
    const visit = (row) => ([found, cursor] = [row, rows()[row]?.slice(0, 2) ?? cursor]);
    if (event.key in ARROWS) {
      cursor = plane.nudge(cursor, ARROWS[event.key], event.shiftKey);
      if (held !== null) carry(held);
    } else if (event.key === "Enter" || event.key === " ") {
      if (held !== null) release();
      else if (under === null) add();
      else {
        held = under;
        visit(held);
      }
    } else if (event.key === "Delete" || event.key === "Backspace") {
      held = null;
      remove(under);
    } else if (event.key.toLowerCase() === "n" && held === null) {
      visit(((under ?? -1) + 1) % rows().length);
    } else {
      if (event.key === "Tab" || event.key === "Escape") release();
      return;
    }
    event.preventDefault();
    const number = found !== null && isSame(rows()[found]?.slice(0, 2), cursor) ? found + 1 : 0;
    const which = number ? say(`Sample ${number} `, `第 ${number} 个样本 `) : "";
    $("cursor-status").textContent = `${which}(${cursor.join(", ")})`;
    drawCursor();
  });

  return {
    /** Stops editing until the next picture, because this one is of other samples. */
    reset: () => ([plane, held, press, found] = [null, null, null, null]),
    /** Takes over the picture that is now on the stage, and says whether it can be edited. */
    attach() {
      const figure = stage.querySelector("[data-axes]");
      plane = figure && planeOf(figure);
      if (!plane) return false;
      plane.svg.classList.add("editable");
      Object.assign(plane.svg, { tabIndex: 0, role: "application" });
      plane.svg.setAttribute("aria-describedby", "how");
      if (!cursor || !plane.holds(plane.place(cursor))) cursor = plane.middle;
      drawCursor();
      return true;
    },
  };
}
