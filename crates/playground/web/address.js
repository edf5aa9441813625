// The experiment as the fragment of the page's address, which no request carries by itself:
//   #data=square&rule=batch   or   #feature=u&feature=v&class=a&class=b&rows=0,1,0;2,3,1
// A pinned experiment's keys begin with "pin.".

const PIN = "pin.";
const OWN_KEYS = ["data", "name", "feature", "class", "rows", "window", "lang"];

/** Numbers with commas between them. A damaged one is an error, never a silent zero. */
function readNumbers(list) {
  return list.split(",").map((text) => {
    if (text.trim() && Number.isFinite(Number(text))) return Number(text);
    throw new Error(
      say(`the address has "${text}" where a number belongs`, `网址中的“${text}”应为数值`),
    );
  });
}

const readRow = (list) =>
  list.split(",").map((text) => (/^-?\d+\/[1-9]\d*$/.test(text) ? text : readNumbers(text)[0]));

function readExperiment(entries) {
  const fields = new URLSearchParams(entries);
  const settings = Object.fromEntries(entries.filter(([key]) => !OWN_KEYS.includes(key)));
  if (!fields.has("rows")) return { data: fields.get("data") ?? PRODUCT.sets[0].name, settings };
  const rows = fields.get("rows").split(";").filter(Boolean).map(readRow);
  const table = { features: fields.getAll("feature"), classes: fields.getAll("class"), rows };
  return { table, name: fields.get("name") ?? undefined, settings };
}

function addressLanguage() {
  const usual = PRODUCT.server?.lang === "zh" ? "zh" : navigator.language;
  const asked = new URLSearchParams(location.hash.slice(1)).get("lang") ?? usual;
  return asked.toLowerCase().startsWith("zh") ? "zh" : "en";
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const isPinned = ([key]) => key.startsWith(PIN);
  const pinned = [...fields].filter(isPinned).map(([key, value]) => [key.slice(PIN.length), value]);
  const ends = fields.has("window") ? readNumbers(fields.get("window")) : null;
  if (ends && ends.length !== 4) {
    throw new Error(say("the address's window needs four numbers", "网址中的 window 需要四个数值"));
  }
  return {
    current: readExperiment([...fields].filter((entry) => !isPinned(entry))),
    pinned: pinned.length ? readExperiment(pinned) : null,
    window: ends && [ends.slice(0, 2), ends.slice(2)],
    lang: addressLanguage(),
  };
}

function experimentEntries({ data, table, name, settings }) {
  if (!table) return [["data", data], ...Object.entries(settings)];
  return [
    ...Object.entries(settings),
    ...(name ? [["name", name]] : []),
    ...table.features.map((name) => ["feature", name]),
    ...table.classes.map((name) => ["class", name]),
    ["rows", table.rows.join(";")],
  ];
}

function addressOf({ current, pinned, window: ends, lang }) {
  const entries = [
    ["lang", lang],
    ...(ends ? [["window", ends.join()]] : []),
    ...experimentEntries(current),
    ...(pinned ? experimentEntries(pinned).map(([key, value]) => [PIN + key, value]) : []),
  ];
  return `#${new URLSearchParams(entries)}`.replace(/%2C|%2F|%3B/g, decodeURIComponent);
}
