// The page's one piece of state is the session. Each change posts it, and shows the reply.

/** While a reply is this recent in coming, further changes wait for it and then go as one. */
const PATIENCE_MS = 150;

let session = { current: { data: PRODUCT.builtIn[0], settings: {} }, pinned: null, window: null };
/** The latest reply, its replay, and the file whose reading options can still be changed. */
let [shown, replay, openFile] = [null, null, null];
/** The numbers of the latest request and reply, and the session that was last asked for. */
let [lastSent, lastShown, requested] = [0, 0, ""];
/** The timer that ends the wait for a reply, and whether a change is waiting. */
let [overdue, waiting] = [null, false];
/** Counts changes of the samples, so that a file that is read late replaces no newer ones. */
let edition = 0;

function tell(message) {
  $("message").hidden = !message;
  $("message").textContent = message && message[0].toUpperCase() + message.slice(1);
}

/** Posts JSON, and gives the reply's JSON or file. Any failure is an error worded for the page. */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(
    () => {
      throw new Error(
        say(
          "the server does not answer; is `rosenblatt play` still running?",
          "服务器没有响应；`rosenblatt play` 还在运行吗？",
        ),
      );
    },
  );
  if (response.headers.get("Content-Type") !== "application/json") return response.blob();
  const reply = await response.json();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

function showStage(figures) {
  const stage = $("stage");
  const focusable = () => [...stage.querySelectorAll("[tabindex], button, input, select")];
  const focused = focusable().indexOf(document.activeElement);
  // The server escapes every name in the figures.
  stage.innerHTML = figures;
  const root = stage.querySelector(".rb-replay");
  if (root) replay = mount(root, replay);
  $("tools").hidden = !editor.attach();
  focusable()[focused]?.focus({
    preventScroll: true,
    focusVisible: document.body.matches(".keyed"),
  });
}

function show(reply) {
  const { table, current } = reply;
  // Text that has been typed and not yet used is kept.
  if (reply.csv !== shown?.csv) $("text").value = reply.csv;
  shown = reply;
  showStage(reply.figures);
  showBrushes(table.classes);
  showFeatureChoice(table.features);
  const [verdict, outcome] = $("verdict").children;
  $("verdict").dataset.separable = reply.separable ?? "";
  verdict.textContent = reply.verdict ?? say("There are no samples yet.", "还没有样本。");
  outcome.hidden = Boolean(current) && current.outcome === reply.verdict;
  outcome.textContent =
    current?.outcome ?? say("Click in the picture to add some.", "在图中单击即可添加。");
  $("command").textContent = reply.command ?? "";
  $("proof").textContent = reply.proof ?? "";
  $("result").hidden = !current;
  if (current) showRuns(current, reply.pinned);
}

/** Asks for the session's result. Replies are numbered, and none replaces a newer one. */
async function refresh() {
  waiting = Boolean(overdue);
  if (waiting || requested === JSON.stringify(session)) return;
  requested = JSON.stringify(session);
  const number = ++lastSent;
  const moveOn = () => {
    if (number !== lastSent) return;
    clearTimeout(overdue);
    overdue = null;
    if (waiting) refresh();
  };
  overdue = setTimeout(moveOn, PATIENCE_MS);
  $("stage").ariaBusy = "true";
  const reply = await post("run", session).catch((error) => error);
  moveOn();
  if (number < lastShown) return;
  lastShown = number;
  const failed = reply instanceof Error;
  if (failed && number === lastSent) requested = "";
  tell(failed ? reply.message : "");
  document.body.classList.toggle("stale", failed);
  if (!failed) show(reply);
  $("stage").ariaBusy = `${number < lastSent}`;
}

function showSession() {
  setLanguage(session.lang);
  showSettings(session.current.settings, session.lang);
  $("unpin").hidden = !session.pinned;
  $("reading").hidden = !openFile;
  for (const set of $("built-in").children)
    set.ariaPressed = `${set.value === session.current.data}`;
  refresh();
}

/** Changes the session. Once a gesture has settled, the change is a step that Back can undo. */
function update(changes, settled = true) {
  session = { ...session, ...changes };
  if (settled && addressOf(session) !== location.hash)
    history.pushState(null, "", addressOf(session));
  showSession();
}

function setSettings(settings, settled) {
  update({ current: { ...session.current, settings } }, settled);
}

/** Disowns whatever was under way for the present samples. */
function leaveSamples() {
  edition += 1;
  requested = "";
  editor.reset();
}

/** Puts other samples in place of the present ones, and keeps the settings. */
function setData(data, { notes = [], file = null } = {}) {
  leaveSamples();
  openFile = file;
  $("notes").textContent = notes.join(" ");
  update({ current: { ...data, settings: session.current.settings }, window: null });
}

const presentTable = () => session.current.table ?? shown.table;

const editor = createEditor(
  $("stage"),
  () => presentTable().rows,
  (rows, ends, settled) => {
    const current = { table: { ...presentTable(), rows }, settings: session.current.settings };
    edition += 1;
    update({ current, window: ends }, settled);
  },
);

function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Has the server read a file. One that the user chose can be read again with other options. */
async function readFile(file, chosen) {
  const mine = ++edition;
  openFile = chosen ? file : null;
  $("reading").hidden = !chosen;
  if (file.size > PRODUCT.fileBytes) {
    const most = `${PRODUCT.fileBytes >> 20} MB`;
    throw new Error(
      say(
        `the file is over ${most}; give it to \`rosenblatt train\``,
        `文件超过 ${most}；请改用 \`rosenblatt train\``,
      ),
    );
  }
  const flags = chosen ? $("flags").value : "";
  const upload = { name: file.name, content: await base64Of(file), flags, lang: session.lang };
  const { table, notes } = await post("open", upload);
  if (mine !== edition) return;
  tell("");
  setData({ table }, { notes, file: openFile });
}

function save(name, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function loadAddress() {
  setLanguage(addressLanguage());
  session.lang = addressLanguage();
  leaveSamples();
  document.body.classList.add("stale");
  session = readAddress();
  showSession();
}

/** A listener whose failure becomes a message on the page. */
const telling = (action) => async () => {
  try {
    await action();
  } catch (error) {
    tell(error.message);
  }
};

const CLICKS = {
  language: () => update({ lang: session.lang === "en" ? "zh" : "en" }),
  open: () => $("file").click(),
  clear() {
    const { features, classes } = shown?.table.features.length === 2 ? presentTable() : {};
    setData({
      table: { features: features ?? ["x1", "x2"], classes: classes ?? ["1", "2"], rows: [] },
    });
  },
  "keep-two"() {
    const { features, classes, rows } = presentTable();
    const two = (list) => ["across", "up"].map((id) => list[$(id).value]);
    setData({
      table: {
        features: two(features),
        classes,
        rows: rows.map((row) => [...two(row), row.at(-1)]),
      },
    });
  },
  "use-text": () => readFile(new File([$("text").value], "samples.csv"), false),
  fit: () => update({ window: null }),
  pin: () => update({ pinned: session.current }),
  unpin: () => update({ pinned: null }),
  defaults: () => setSettings({}),
  // The mark at the start tells a spreadsheet that the file is UTF-8.
  "save-data": () =>
    save("samples.csv", new Blob([/[^\0-\x7f]/.test(shown.csv) ? "\ufeff" : "", shown.csv])),
  async "save-figure"() {
    const [kind, format] = [$("kind").value, $("format").value];
    save(`${kind}.${format}`, await post("download", { session, kind, format }));
  },
};
for (const [id, action] of Object.entries(CLICKS)) $(id).onclick = telling(action);
$("file").onchange = telling(() => {
  const [file] = $("file").files;
  [$("file").value, $("flags").value] = ["", ""];
  return file && readFile(file, true);
});
$("flags").onchange = telling(() => readFile(openFile, true));
$("message").onclick = () => tell("");
for (const data of PRODUCT.builtIn) {
  $("built-in").append(
    element("button", { type: "button", value: data, onclick: () => setData({ data }) }, data),
  );
}
$("kind").append(...PRODUCT.kinds.map(([value, title]) => worded("option", title, { value })));
buildSettings((name, text, settled) =>
  setSettings(withSetting(session.current.settings, name, text), settled),
);
addEventListener("keydown", () => document.body.classList.add("keyed"), true);
addEventListener("pointerdown", () => document.body.classList.remove("keyed"), true);
addEventListener("popstate", telling(loadAddress));
telling(loadAddress)();
