// Tables of samples: { features, classes, rows }, where a row ends with its class's place. The page
// holds them whole, so it can draw and save them whatever becomes of a run.

const readySet = (name) => PRODUCT.sets.find((set) => set.name === name);
const EMPTY_TABLE = { features: ["x1", "x2"], classes: ["1", "2"], rows: [] };
const tableOf = ({ table, data }) => table ?? readySet(data)?.table ?? EMPTY_TABLE;

/** A value is a number, or a fraction such as "1/3". */
function numberOf(value) {
  const [above, below = 1] = `${value}`.split("/");
  return above / below;
}

/** The places of the classes that have samples. A run is on these alone. */
const classesInUse = ({ classes, rows }) =>
  [...classes.keys()].filter((place) => rows.some((row) => row.at(-1) === place));

/** The shape and style in which each class is drawn. */
function marksOf(table) {
  const used = classesInUse(table);
  const order = [...new Set([...(used.length > 1 ? used : []), ...table.classes.keys()])];
  return table.classes.map((_, place) => PRODUCT.marks[order.indexOf(place)] ?? ["", ""]);
}

/** What the samples are called, and how many they are. */
function describeSamples(experiment) {
  const { en, zh } = readySet(experiment.data)?.title ?? {};
  const name = experiment.name ?? say(en ?? "Your own", zh ?? "自己的数据");
  const count = tableOf(experiment).rows.length.toLocaleString("en");
  return say(
    `${name} (${count} ${count === "1" ? "sample" : "samples"})`,
    `${name}（${count} 个样本）`,
  );
}

function textOf({ features, classes, rows }, guard = (name) => name) {
  const cell = (name) => (/[",;\t\r\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
  const [header, labels] = [features, classes].map((names) => names.map(guard).map(cell));
  const lines = rows.map((row) => [...row.slice(0, -1), labels[row.at(-1)]]);
  return [[...header, "class"], ...lines].map((cells) => `${cells}\n`).join("");
}

/** The table as a file, which a spreadsheet reads as UTF-8 and finds no formula in. */
function csvOf(table) {
  const isFormula = (name) => /^\s*[=+\-@]./s.test(name) && !Number.isFinite(Number(name));
  const text = textOf(table, (name) => (isFormula(name) ? `'${name}` : name));
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text;
}

/**
 * A new reading of a file, with the edits that turned the old reading into the present table. Null
 * if they have no place in it.
 */
function withEdits(reading, old, present) {
  const named = ({ classes, rows }) =>
    rows.map((row) => JSON.stringify(row.with(-1, classes[row.at(-1)])));
  const without = (rows, others) => {
    const left = new Map();
    for (const row of others) left.set(row, (left.get(row) ?? 0) + 1);
    return rows.filter((row) => !(left.get(row) && left.set(row, left.get(row) - 1)));
  };
  const added = without(named(present), named(old));
  const removed = without(named(old), named(present));
  if (!added.length && !removed.length) return reading;
  const rows = [...without(named(reading), removed), ...added]
    .map((text) => JSON.parse(text))
    .map((row) => row.with(-1, reading.classes.indexOf(row.at(-1))));
  const fits = isSame(reading.features, present.features) && rows.every((row) => row.at(-1) >= 0);
  return fits ? { ...reading, rows } : null;
}
