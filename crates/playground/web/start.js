// The page's one piece of state is the session, which its address holds. Each change shows the
// samples and the controls at once, and the run when the engine has answered.

let session = { current: { data: PRODUCT.sets[0].name, settings: {} }, pinned: null, window: null };
/** Whether the address is of a setting that is still being typed, so the next one replaces it. */
let isProvisional = false;

const presentTable = () => tableOf(session.current);
const runner = createRunner();
const reader = createReader(presentTable, showData);
const editor = createEditor(
  $("stage"),
  () => presentTable().rows,
  (rows, ends, settled) => {
    const current = { table: { ...presentTable(), rows }, settings: session.current.settings };
    // Browsers allow too few changes of address to follow a drag.
    (settled ? update : change)({ current, window: ends });
  },
);

function showControls() {
  const { current, pinned, lang } = session;
  setLanguage(lang);
  showSettings(current.settings, lang);
  showSets(current, setSettings);
  showBrushes(presentTable());
  showFeatureChoice(presentTable().features);
  reader.showText(presentTable());
  $("unpin").hidden = !pinned;
  tell("download");
}

function change(changes) {
  session = { ...session, ...changes };
  showControls();
  runner.follow(session);
}

/** Changes the session and its address, as a step that Back can undo. */
function update(changes, settled = true) {
  change(changes);
  const address = addressOf(session);
  if (address !== location.hash) {
    history[isProvisional ? "replaceState" : "pushState"](null, "", address);
    isProvisional = true;
  }
  isProvisional &&= !settled;
}

function setSettings(settings, settled) {
  update({ current: { ...session.current, settings } }, settled);
}

/** Drops the run and the editing of the present samples, and shows the notes on the next ones. */
function leaveSamples(notes) {
  runner.cancel();
  editor.reset();
  $("notes").replaceChildren(notes ? worded("span", notes) : "");
}

/** Puts other samples in place of the present ones, and keeps the settings. */
function showData(data, notes, settings = session.current.settings) {
  leaveSamples(notes);
  update({ current: { ...data, settings }, window: null });
}

/** The same for samples that come from no file or text. */
function setData(data) {
  reader.forget();
  // Settings that were offered for one ready set are not meant for the next.
  const { data: name, settings } = session.current;
  const wasOffered = readySet(name)?.tries.some((tried) => isSame(tried.settings, settings));
  showData(data, null, wasOffered && data.data ? {} : settings);
}

function loadAddress() {
  session.lang = addressLanguage();
  setLanguage(session.lang);
  isProvisional = false;
  reader.forget();
  leaveSamples();
  try {
    change(readAddress());
  } catch (error) {
    showControls();
    showFailure(session, error);
    $("stage").ariaBusy = "false";
  }
}

function save(name, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Has the engine make a file, while its button shows that it is at work. */
async function download(button, name, wanted) {
  if (button.ariaBusy === "true") return;
  tell("download");
  button.ariaBusy = "true";
  try {
    save(name, await ask("download", { session: requestOf(session), ...wanted }));
  } catch (error) {
    tell("download", error);
  }
  button.ariaBusy = "false";
}

const CLICKS = {
  language: () => update({ lang: session.lang === "en" ? "zh" : "en" }),
  clear() {
    const table = presentTable();
    const isFlat = table.features.length === 2 && table.classes.length > 1;
    setData({ table: isFlat ? { ...table, rows: [] } : EMPTY_TABLE });
  },
  "keep-two"() {
    const { features, classes, rows } = presentTable();
    const two = (list) => ["across", "up"].map((id) => list[$(id).value]);
    const kept = rows.map((row) => [...two(row), row.at(-1)]);
    setData({ table: { features: two(features), classes, rows: kept } });
  },
  fit: () => update({ window: null }),
  // An experiment that has failed is no run to compare with.
  pin: () => $("run-message") || update({ pinned: session.current }),
  unpin: () => update({ pinned: null }),
  defaults: () => setSettings({}),
  "save-data": () => save("samples.csv", new Blob([csvOf(presentTable())])),
  "save-figure"({ target }) {
    const [kind, format] = [$("kind").value, $("format").value];
    download(target, `${kind}.${format}`, { kind, format });
  },
  "save-report": ({ target }) => download(target, "report.zip", { study: $("study").value }),
};

/** Text that was typed and not yet used outlasts a reload, where the browser lets it. */
function keepDraft() {
  try {
    const { address, text } = JSON.parse(sessionStorage.getItem("draft")) ?? {};
    if (text && address === location.href) [$("text").value, $("typing").open] = [text, true];
  } catch {
    return;
  }
  addEventListener("pagehide", () => {
    sessionStorage.draft = JSON.stringify({ address: location.href, text: reader.draft() });
  });
}

for (const [id, action] of Object.entries(CLICKS)) $(id).onclick = action;
buildSets((data) => setData({ data }));
buildSettings((name, text, settled) =>
  setSettings(withSetting(session.current.settings, name, text), settled),
);
$("kind").append(...PRODUCT.kinds.map(([value, title]) => worded("option", title, { value })));
addEventListener("keydown", () => document.body.classList.add("keyed"), true);
addEventListener("pointerdown", () => document.body.classList.remove("keyed"), true);
addEventListener("popstate", loadAddress);
loadAddress();
keepDraft();
warmUp();
