// The history's zoom: its last column is redrawn over any range of updates.

const CURSOR = 'fill="none" stroke="#f08c00" stroke-width="2"';
const WINDOW = 'fill="#868e96" fill-opacity=".2" stroke="#868e96" stroke-dasharray="5 4"';
const FEWEST_UPDATES = 4;
const FEWEST_BANDS = 4;

/**
 * What is known of a series in a range: bursts of points, and bands wherever there are gaps. Too few
 * bands would show the extremes of updates outside the range, so then the range is `lacking`.
 */
function visible({ bursts, envelope }, [from, to]) {
  const cut = ([first, values]) => {
    const start = Math.max(from - first, 0);
    const kept = values.slice(start, Math.max(to - first + 1, 0));
    return kept.map((value, at) => [first + start + at, value]);
  };
  const lines = bursts.map(cut).filter((points) => points.length);
  const whole = lines.length === 1 && lines[0].length === to - from + 1;
  const bands = envelope.filter(([first, last]) => last >= from && first <= to);
  const coarse = bands.length < FEWEST_BANDS;
  return {
    lines,
    bands: whole || coarse ? [] : bands,
    lacking: !whole && coarse && envelope.length,
  };
}

/** Keeps only the extremes of points that share a pixel. */
function decimate(points) {
  const kept = [];
  for (let start = 0, end = 0; start < points.length; start = end) {
    let [low, high] = [start, start];
    for (; end < points.length && points[end][0] - points[start][0] < 0.7; end++) {
      if (points[end][1] < points[low][1]) low = end;
      if (points[end][1] > points[high][1]) high = end;
    }
    kept.push(...[...new Set([low, high])].sort((a, b) => a - b).map((at) => points[at]));
  }
  return kept;
}

function drawSeries({ look: [colour, dashes], lines, bands }, place, [from, to]) {
  const edge = (side) =>
    bands.flatMap((band) => [0, 1].map((end) => place([clamp(band[end], from, to), band[side]])));
  const band = bands.length ? `${line([...edge(3), ...edge(2).reverse()])}z` : "";
  const places = lines.map((points) => points.map(place));
  const dotted = to - from <= 60 ? places.flat() : places.filter((it) => it.length === 1).flat();
  const stroke = (width) => `fill="none" stroke="${colour}" stroke-width="${width}"`;
  return (
    path(band, `fill="${colour}" fill-opacity=".25"`) +
    path(places.map((points) => line(decimate(points))).join(""), stroke(1.2) + dashes) +
    path(dotted.map((point) => `${line([point])}h0`).join(""), stroke(3.5))
  );
}

/** The axis across a column. */
const across = ({ left, right, updates: [from, to] }) =>
  scale(around([from, Math.max(to, from + 1)], 0.02), left, right);

/** What a panel shows of a range of updates, and on what scale. */
function plotOf(panel, series, updates) {
  const shown = series.map((one) => ({ ...one, ...visible(one, updates) }));
  const values = shown.flatMap(({ lines, bands }) => [
    ...lines.flat().map((point) => point[1]),
    ...bands.flatMap((band) => band.slice(2)),
  ]);
  const y = scale(around(values.concat(panel.held), 0.08), panel.bottom, panel.top);
  const most = Math.min(Math.floor((panel.bottom - panel.top) / LARGEST), 4);
  const [usual, finer] = [most, 2 * most].map((many) => roundTicks(y, many, panel.ticks));
  const ticks = usual.length > 1 ? usual : [finer[0], finer.at(-1)].filter(Boolean);
  const lacking = shown.some((one) => one.lacking);
  return { ...panel, shown, y, ticks: values.length ? ticks : [], lacking };
}

/** A column over a range of updates, with whether some of them were not kept, and its picture. */
function drawColumn({ panels, series, edge, columns }, updates, words) {
  const seriesOf = (panel) => series.filter((one) => one.panel === panel);
  const plots = panels.map((panel, at) => plotOf(panel, seriesOf(at), updates));
  const [left, { right }] = [edge + 8 + widest(plots.flatMap((it) => it.ticks)), columns.at(-1)];
  const x = across({ left, right, updates });
  const fits = (ticks) => ticks.length < 2 || ticks[1][0] - ticks[0][0] > widest(ticks) + 10;
  const below = [8, 5, 3, 2, 1].map((most) => roundTicks(x, most, "counts")).find(fits) ?? [];

  const drawPlot = ({ top, bottom, y, ticks, shown, lacking }, at) => {
    const place = ([update, value]) => [x.place(update), y.place(value)];
    const centre = [(left + right) / 2, (top + bottom) / 2];
    return [
      drawAxes({ left, top, right, bottom }, below, ticks, at + 1 === plots.length),
      ...shown.map((one) => drawSeries(one, place, updates)),
      lacking && !ticks.length ? text(centre, words.notKept, "middle", TICK_TEXT) : "",
    ];
  };
  const lacking = plots.some((plot) => plot.lacking);
  return [{ left, right, updates, lacking }, plots.flatMap(drawPlot).join("")];
}

function historyFigure(svg, data, steps, words) {
  const group = (name) => svg.querySelector(`.rb-${name}`);
  const [zoomed, marker, cursor, selection] = ["zoomed", "window", "result", "top"].map(group);
  const original = [zoomed.innerHTML, marker?.innerHTML];
  const [overview, home] = [data.columns[0], data.columns.at(-1)];
  const [first, last] = overview.updates;
  // A mark skips the titles between the panels.
  const strip = (left, right) => data.panels.map((it) => box({ ...it, left, right })).join("");
  let [column, update] = [home, undefined];

  function drawCursor() {
    const holds = ({ updates: [from, to] }) => update >= from && update <= to;
    const columns = (marker ? [overview, column] : [column]).filter(holds);
    const xs = columns.map((it) => across(it).place(update));
    cursor.innerHTML = path(xs.map((x) => strip(x, x)).join(""), CURSOR);
  }

  /** Shows a range that starts at `from`, moved as needed to lie within the run. */
  function zoom(from, length) {
    const size = Math.round(clamp(length, Math.min(FEWEST_UPDATES, last - first), last - first));
    const start = Math.round(clamp(from, first, last - size));
    [column, zoomed.innerHTML] = drawColumn(data, [start, start + size], words);
    const command = `plot --kind history --range ${column.updates.join("..")}`;
    hint.textContent = column.lacking ? `${words.redraw} ${command}` : words.zoom;
    const ends = column.updates.map(across(overview).place);
    if (marker) marker.innerHTML = path(strip(...ends), WINDOW);
    drawCursor();
  }

  const length = () => column.updates[1] - column.updates[0];
  const pan = (share) => zoom(column.updates[0] + Math.sign(share) + length() * share, length());
  const rescale = (factor) => {
    const [from, to] = column.updates;
    const centre = update >= from && update <= to ? update : (from + to) / 2;
    zoom(centre - (length() * factor) / 2, length() * factor);
  };

  /** Moves the zoom to the known updates nearest to one, so that a click finds a burst. */
  function visit(target) {
    const nearest = ([start, values]) =>
      clamp(target - length() / 2, start, start + values.length - 1 - length());
    const bursts = data.series.at(-1).bursts.filter(([, values]) => values.length > length());
    const starts = bursts.map(nearest);
    const gap = (start) => Math.abs(start + length() / 2 - target);
    zoom(starts.sort((a, b) => gap(a) - gap(b))[0] ?? target - length() / 2, length());
  }

  function reset() {
    column = home;
    hint.textContent = words.zoom;
    zoomed.innerHTML = original[0];
    if (marker) marker.innerHTML = original[1];
    drawCursor();
  }

  onDrag(svg, {
    move: ([x0], [x1]) => (selection.innerHTML = path(strip(x0, x1), WINDOW)),
    end([x0], [x1]) {
      selection.innerHTML = "";
      const under = marker && x0 < data.edge ? overview : column;
      const [from, to] = [Math.min(x0, x1), Math.max(x0, x1)].map(across(under).value);
      if (Math.abs(x1 - x0) > 3) zoom(from, to - from);
      else if (marker && under === overview) visit(from);
    },
  });
  const [zoomIn, zoomOut] = [() => rescale(0.5), () => rescale(2)];
  onKeys(svg, {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    ArrowLeft: () => pan(-0.25),
    ArrowRight: () => pan(0.25),
    Home: reset,
  });
  svg.classList.add("rb-zooms");
  const hint = addTools(svg, words, words.zoom, { zoomIn, zoomOut, reset });

  return {
    reset,
    show(now) {
      update = steps[now]?.update;
      const [from, to] = column.updates;
      if (update < from || update > to) zoom(update, length());
      else drawCursor();
    },
  };
}
