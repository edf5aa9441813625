// The samples on plain axes, for when there is no run to draw: too few classes, a wrong setting, or
// no answer. It is laid out like the engine's picture, and edited in the same way.

const BARE = { width: 560, height: 440, window: [-5, 5] };

/** The ends of an axis round some values. */
function endsAround(values) {
  if (!values.length) return BARE.window;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = (high - low) * (values.length <= 20 ? 0.4 : 0.06) || Math.abs(high) / 2 || 1;
  return [low - margin, high + margin];
}

/** Of more than two features, the first two are drawn; of one, each class has a lane. */
function bareFigure(table, fixed) {
  const rows = table.rows.filter((row) => row.length === table.features.length + 1);
  const points = rows.map((row) => row.slice(0, 2).map(numberOf));
  const ends = [0, 1].map((axis) => {
    const [low, high] = fixed?.[axis] ?? [];
    return low < high ? [low, high] : endsAround(points.map((point) => point[axis]));
  });
  const [across, up] = [roundTicks(ends[0], 8, "numbers"), roundTicks(ends[1], 9, "numbers")];
  const left = Math.max(58, ...up.map(([, label]) => Math.round(32 + 9 * label.length)));
  const frame = { left, top: 12, right: BARE.width - 24, bottom: BARE.height - 48 };
  const [x, y] = ends.map(([low, high]) => ({ low, high }));
  const { place } = scalesOf({ frame, x, y });
  const [xOf, yOf] = [(value) => place([value, 0])[0], (value) => place([0, value])[1]];
  const { top, right, bottom } = frame;

  const text = (at, words, more) =>
    `<text transform="translate(${at})${more.turn ?? ""}" text-anchor="${more.anchor ?? "middle"}"
      font-size="${more.size ?? 13}">${escapeText(words)}</text>`;
  const marks = marksOf(table).map(([shape, style], label) => {
    const own = points.filter((_, row) => rows[row].at(-1) === label);
    return `<path d="${own.map((point) => `M${place(point)}${shape}`).join("")}" ${style}/>`;
  });
  const grid = [
    ...across.map(([value]) => `M${xOf(value)} ${top}V${bottom}`),
    ...up.map(([value]) => `M${left} ${yOf(value)}H${right}`),
  ];
  const [xTitle = "", yTitle = say("Class", "类别")] = table.features;
  const picture = [
    `<path d="M0 0H${BARE.width}V${BARE.height}H0z" fill="#fff"/>`,
    `<path d="${grid.join("")}" stroke="#e6e9ec"/>`,
    `<path d="M${left} ${top}H${right}V${bottom}H${left}z" fill="none" stroke="#868e96"/>`,
    ...across.map(([value, label]) => text([xOf(value), bottom + 16], label, {})),
    ...up.map(([value, label]) => text([left - 5, yOf(value) + 4], label, { anchor: "end" })),
    text([(left + right) / 2, bottom + 36], xTitle, { size: 14 }),
    text([18, (top + bottom) / 2], yTitle, { size: 14, turn: " rotate(-90)" }),
    `<g class="samples">${marks.join("")}</g>`,
  ];
  const axes = table.features.length === 2 ? `data-axes='${JSON.stringify({ frame, x, y })}'` : "";
  return `<div class="rb-replay"><div class="rb-figures"><figure class="rb-figure rb-boundary" ${axes}
    ><svg viewBox="0 0 ${BARE.width} ${BARE.height}" role="img" aria-label="${say("Samples", "样本")}"
      fill="#343a40" stroke-linecap="round">${picture.join("")}</svg></figure></div></div>`;
}
