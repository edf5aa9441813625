// The samples on plain axes, for when there is no run to draw: too few classes, a wrong setting, or
// no answer. It is laid out like the engine's picture, and edited in the same way.

const BARE = { width: 560, height: 440, ends: { low: -5, high: 5 } };

/** Of more than two features, the first two are drawn; of one, each class has a lane. */
function bareFigure(table, fixed) {
  const rows = table.rows.filter((row) => row.length === table.features.length + 1);
  const [xEnds, yEnds] = [0, 1].map((axis) => {
    const [low, high] = fixed?.[axis] ?? [];
    if (low < high) return { low, high };
    const values = rows.map((row) => numberOf(row[axis]));
    return rows.length ? axes.around(values, rows.length <= 20 ? 0.4 : 0.06) : BARE.ends;
  });
  const [top, right, bottom] = [12, BARE.width - 24, BARE.height - 48];
  const y = axes.scale(yEnds, bottom, top);
  const up = axes.roundTicks(y, 9);
  const frame = { left: Math.max(58, Math.round(32 + axes.widest(up))), top, right, bottom };
  const x = axes.scale(xEnds, frame.left, right);

  const marks = marksOf(table).map(([shape, style], label) => {
    const mark = (row) => `M${placeOf([x, y], row)}${shape}`;
    return path(
      rows
        .filter((row) => row.at(-1) === label)
        .map(mark)
        .join(""),
      style,
    );
  });
  const [xTitle = "", yTitle = say("Class", "类别")] = table.features;
  const picture = [
    path(`M0 0H${BARE.width}V${BARE.height}H0z`, 'fill="#fff"'),
    axes.drawAxes(frame, axes.roundTicks(x, 8), up, true),
    text([(frame.left + right) / 2, bottom + 33], xTitle, "middle"),
    text([-(top + bottom) / 2, 13], yTitle, "middle", 'transform="rotate(-90)"'),
    `<g class="samples">${marks.join("")}</g>`,
  ];
  const plane = table.features.length === 2 ? `data-axes='${JSON.stringify({ frame, x, y })}'` : "";
  return `<div class="rb-replay"><div class="rb-figures"><figure class="rb-figure rb-boundary" ${plane}
    ><svg viewBox="0 0 ${BARE.width} ${BARE.height}" role="img" aria-label="${say("Samples", "样本")}"
      fill="#212529" stroke-linecap="round">${picture.join("")}</svg></figure></div></div>`;
}
