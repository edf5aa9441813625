// Axes that Rust cannot draw beforehand: those of a zoom, and of a playground whose engine gives no
// picture. They follow src/draw/scale.rs and axes.rs.

const FRAME = 'fill="none" stroke="#868e96"';

/** The ends of an axis round some values, with a share of their spread to spare. */
function around(values, spare) {
  if (!values.length) return { low: -1, high: 1 };
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const margin = (high - low) * spare || Math.abs(high) / 2 || 1;
  return { low: low - margin, high: high + margin };
}

/** An axis whose ends lie at two places in the picture. */
const scale = ({ low, high }, from, to) => ({
  low,
  high,
  place: (value) => from + ((value - low) / (high - low)) * (to - from),
  value: (place) => low + ((place - from) / (to - from)) * (high - low),
});

const raised = (power) => `${power}`.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");

/** The places and labels of at most `most + 1` round values on an axis. */
function roundTicks({ low, high, place }, most, kind = "numbers") {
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
  const nth = (_, at) => +((Math.ceil(low / step) + at) * step).toPrecision(15);
  const values = Array.from({ length: most + 1 }, nth).filter((value) => value <= high);
  return values.map((value) => [place(value), label(value).replace("-", "−")]);
}

const widest = (ticks) => Math.max(0, ...ticks.map(([, label]) => labelWidth(label)));
const box = ({ left, top, right, bottom }) => `M${left} ${top}H${right}V${bottom}H${left}z`;

/** The grid, the frame, the labels on the left and, if asked, those underneath. */
function drawAxes(frame, across, up, labelledBelow) {
  const { left, top, right, bottom } = frame;
  const below = labelledBelow ? across : [];
  return [
    path(across.map(([x]) => `M${x} ${top}V${bottom}`).join(""), GRID),
    path(up.map(([y]) => `M${left} ${y}H${right}`).join(""), GRID),
    path(box(frame), FRAME),
    ...below.map(([x, label]) => text([x, bottom + 13], label, "middle", TICK_TEXT)),
    ...up.map(([y, label]) => text([left - 5, y], label, "end", TICK_TEXT)),
  ].join("");
}
