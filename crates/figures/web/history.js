// The history's zoom: its last column is redrawn over any range of updates.

const FRAME = 'fill="none" stroke="#868e96"';
const CURSOR = 'fill="none" stroke="#f08c00" stroke-width="2"';
const WINDOW = 'fill="#868e96" fill-opacity=".2" stroke="#868e96" stroke-dasharray="5 4"';
const FEWEST_UPDATES = 4;
const FEWEST_BANDS = 4;

function padded([low, high], spare) {
  if (!(low <= high)) return [-1, 1];
  const margin = (high - low) * spare || Math.abs(high) / 2 || 1;
  return [low - margin, high + margin];
}

const raised = (power) => `${power}`.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");

/** At most `most + 1` round values in a range, with their labels. */
function roundTicks([low, high], most, kind) {
  const rough = Math.max((high - low) / most, kind === "numbers" ? 0 : 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const factors = [1, kind === "powers" ? 3 : 2, 5, 10];
  const step = factors.map((factor) => factor * power).find((size) => size >= rough);
  const extreme = step >= 1e6 || Math.max(-low, high) < 1e-3;
  const label = (value) => {
    if (kind === "powers" && value) return `${Math.sign(value) * 10}${raised(Math.abs(value))}`;
    if (!extreme || !value) return kind === "counts" ? value.toLocaleString("en") : `${value}`;
    const [digits, exponent] = value.toExponential().split(/e\+?/);
    return `${digits}×10${raised(exponent)}`;
  };
  const first = Math.ceil(low / step);
  const values = Array.from(
    { length: most + 1 },
    (_, at) => +((first + at) * step).toPrecision(15),
  );
  return values
    .filter((value) => value <= high)
    .map((value) => [value, label(value).replace("-", "−")]);
}

/**
 * What is known of a series in a range: bursts of points, and bands wherever there are gaps. Only
 * several bands side by side say anything of the range itself.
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

function drawSeries({ colour, dashes, lines, bands }, place, [from, to]) {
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

/** Conversions between updates and places across a column. */
function across({ left, right, updates: [from, to] }) {
  const [low, high] = padded([from, Math.max(to, from + 1)], 0.02);
  return {
    span: [low, high],
    x: (update) => left + ((update - low) / (high - low)) * (right - left),
    update: (x) => Math.round(low + ((x - left) / (right - left)) * (high - low)),
  };
}

/** A column over a range of updates, its picture, and whether some of them were not kept. */
function drawColumn(svg, { panels, series, edge, columns }, updates, words) {
  const plots = panels.map((panel, index) => {
    const own = series.filter((one) => one.panel === index);
    const shown = own.map((one) => ({ ...one, ...visible(one, updates) }));
    const values = shown.flatMap(({ lines, bands }) => [
      ...lines.flat().map((point) => point[1]),
      ...bands.flatMap((band) => band.slice(2)),
    ]);
    const [empty, lacking] = [!values.length, shown.some((one) => one.lacking)];
    if (index + 2 >= panels.length) values.push(0);
    if (panel.ticks === "counts") values.push(1);
    const widen = ([low, high], value) => [Math.min(low, value), Math.max(high, value)];
    const span = padded(values.reduce(widen, [Infinity, -Infinity]), 0.08);
    const most = Math.min(Math.floor((panel.bottom - panel.top) / LARGEST), 4);
    const ticks = empty ? [] : roundTicks(span, most, panel.ticks);
    return { ...panel, shown, span, ticks, empty, lacking };
  });
  const widest = (ticks) => Math.max(0, ...ticks.map(([, label]) => labelWidth(svg, label)));
  const left = edge + 8 + widest(plots.flatMap((plot) => plot.ticks));
  const column = { left, right: columns.at(-1).right, updates };
  const { x, span } = across(column);
  const fits = (ticks) => ticks.length < 2 || x(ticks[1][0]) - x(ticks[0][0]) > widest(ticks) + 10;
  const below = [8, 5, 3, 2, 1].map((most) => roundTicks(span, most, "counts")).find(fits) ?? [];

  const drawPlot = ({ top, bottom, span: [low, high], ticks, shown, empty, lacking }) => {
    const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - top);
    const grid = [
      ...below.map(([update]) => `M${x(update)} ${top}V${bottom}`),
      ...ticks.map(([value]) => `M${left} ${y(value)}H${column.right}`),
    ];
    return [
      path(grid.join(""), GRID),
      path(`M${left} ${top}H${column.right}V${bottom}H${left}z`, FRAME),
      ...ticks.map(([value, label]) => text([left - 5, y(value)], label, "end", TICK_TEXT)),
      ...shown.map((one) => drawSeries(one, ([update, value]) => [x(update), y(value)], updates)),
      empty && lacking
        ? text([(left + column.right) / 2, (top + bottom) / 2], words.notKept, "middle", TICK_TEXT)
        : "",
    ];
  };
  const base = panels.at(-1).bottom + 13;
  const labels = below.map(([update, label]) =>
    text([x(update), base], label, "middle", TICK_TEXT),
  );
  const lacking = plots.some((plot) => plot.lacking);
  return [{ ...column, lacking }, [...plots.flatMap(drawPlot), ...labels].join("")];
}

function historyFigure(svg, data, steps, words) {
  const group = (name) => svg.querySelector(`.rb-${name}`);
  const [zoomed, marker, cursor, selection] = ["zoomed", "window", "result", "top"].map(group);
  const original = [zoomed.innerHTML, marker?.innerHTML];
  const [overview, home] = [data.columns[0], data.columns.at(-1)];
  const [first, last] = overview.updates;
  const [top, bottom] = [data.panels[0].top, data.panels.at(-1).bottom];
  const strip = (x0, x1) => `M${x0} ${top}H${x1}V${bottom}H${x0}z`;
  let [column, update] = [home, undefined];

  function drawCursor() {
    const holds = ({ updates: [from, to] }) => update >= from && update <= to;
    const xs = (marker ? [overview, column] : [column])
      .filter(holds)
      .map((it) => across(it).x(update));
    cursor.innerHTML = path(xs.map((x) => strip(x, x)).join(""), CURSOR);
  }

  /** Shows a range that starts at `from`, moved as needed to lie within the run. */
  function zoom(from, length) {
    const size = Math.round(clamp(length, Math.min(FEWEST_UPDATES, last - first), last - first));
    const start = Math.round(clamp(from, first, last - size));
    [column, zoomed.innerHTML] = drawColumn(svg, data, [start, start + size], words);
    const command = `plot --kind history --range ${column.updates.join("..")}`;
    hint.textContent = column.lacking ? `${words.redraw} ${command}` : words.zoom;
    if (marker) marker.innerHTML = path(strip(...column.updates.map(across(overview).x)), WINDOW);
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
    const starts = data.series
      .at(-1)
      .bursts.filter(([, values]) => values.length > length())
      .map(nearest);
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
      const [from, to] = [Math.min(x0, x1), Math.max(x0, x1)].map(across(under).update);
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
  const buttons = [
    button(words.zoomIn, zoomIn),
    button(words.zoomOut, zoomOut),
    button(words.reset, reset),
  ];
  const hint = addTools(svg, words.zoom, ...buttons);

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
