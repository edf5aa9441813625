// How a request reaches the engine: over HTTP to `rosenblatt play`, or to the same Rust as
// WebAssembly in a worker. Either way the reply is JSON or a file, and a signal can cancel it.

/** Beyond the engine's own limit, how long it has to draw and to answer. */
const GRACE_SECONDS = 3;

const overHttp = {
  font: async () => (await fetch("font.ttf")).arrayBuffer(),
  prepare() {},
  unanswered: () =>
    say(
      "the server does not answer; is `rosenblatt play` still running?",
      "服务器没有响应；`rosenblatt play` 还在运行吗？",
    ),
  async send(route, body, signal) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(route, { method: "POST", headers, body, signal });
    const isJson = response.headers.get("Content-Type") === "application/json";
    return isJson ? response.json() : response.blob();
  },
};

const POOLS = [workerPool("engine.bin", true), workerPool("downloads.bin", false)];
const poolFor = (route) => POOLS[route === "download" ? 1 : 0];
const inWorker = {
  font: () => loadPart("font.bin"),
  prepare: (route) => poolFor(route).prepare(),
  unanswered: () =>
    say(
      "this was too much for the browser; try fewer samples or a lower limit",
      "浏览器未能完成计算；请减少样本或调低上限",
    ),
  send: (route, body, signal) => poolFor(route).send(route, body, signal),
};

const transport = PRODUCT.server ? overHttp : inWorker;

/** The engine's reply. Any failure is an error worded for the page, which may name its `setting`. */
async function ask(route, request, controller = new AbortController()) {
  await transport.prepare(route);
  controller.signal.throwIfAborted();
  const seconds = (PRODUCT.limits[route] ?? PRODUCT.limits.run) + GRACE_SECONDS;
  const overdue = setTimeout(() => controller.abort(), seconds * 1000);
  const reply = await transport
    .send(route, JSON.stringify(request), controller.signal)
    .catch(() => ({ error: transport.unanswered() }));
  clearTimeout(overdue);
  if (reply.error) throw Object.assign(new Error(reply.error), { setting: reply.setting });
  return reply;
}

/** A browser optimises WebAssembly only once it has run, so this runs some before the user does. */
async function warmUp() {
  if (transport !== inWorker) return;
  for (const data of ["overlap", "fruit"]) {
    await ask("run", { current: { data, settings: {} }, lang: "en" }).catch(() => {});
  }
}

let fontLoading = null;
/** Brings in the program's Chinese font once there is a use for it. Until then the system's serves. */
function offerFont(text) {
  if (fontLoading || !/[\u2e80-\ud7ff\uf900-\ufefe\uff00-\uffff]/.test(text)) return;
  const add = (bytes) =>
    document.fonts.add(new FontFace("Rosenblatt Sans", bytes, { unicodeRange: "U+2E80-FFFF" }));
  fontLoading = transport.font().then(add, () => (fontLoading = null));
}
