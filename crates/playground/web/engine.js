// How a request reaches the engine: over HTTP to `rosenblatt play`, or to the same Rust as
// WebAssembly in a worker. Either way the reply is JSON or a file, and a signal can cancel it.

/** Beyond the engine's own limit, how long it has to draw and to answer. */
const GRACE_SECONDS = 3;

const overHttp = {
  font: async () => (await fetch("font.ttf")).arrayBuffer(),
  prepare() {},
  silence: () =>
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

/** The whole of a worker's script, so it can use nothing outside itself. See crates/site. */
function workerScript() {
  let [engine, request, start] = [null, null, 0];
  const memory = (at, length) => new Uint8Array(engine.memory.buffer, at >>> 0, length);
  const worker = {
    copy_request: (at) => memory(at, request.length).set(request),
    reply: (at, length, isFile) => postMessage([memory(at, length).slice(), isFile]),
    milliseconds: () => performance.now() - start,
  };
  // The libraries for workbooks ask for a clock and for chance, which only writing one would use.
  const unused = new Proxy({}, { get: (_, name) => () => reportError(name) });
  const imports = new Proxy({ worker }, { get: (known, name) => known[name] ?? unused });
  addEventListener("message", ({ data: { module, route, body } }) => {
    engine ??= new WebAssembly.Instance(module, imports).exports;
    if (!route) return;
    [request, start] = [new TextEncoder().encode(body), performance.now()];
    engine[`answer_${route}`](request.length);
  });
}

/** A packed part of the static page: inside it if it is the one file, and otherwise beside it. */
async function loadPart(name) {
  if (document.readyState === "loading") {
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  }
  let packed;
  if ($(name)) {
    const text = atob($(name).textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    packed = new Response(bytes);
  } else {
    packed = await fetch(name, { cache: "no-cache" });
  }
  return new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * Workers that run one module. A busy worker hears no message, so a run is cancelled by ending its
 * worker; with `spare`, another stands ready.
 */
function workerPool(part, spare) {
  let [loading, module, script] = [null, null, null];
  const idle = [];
  function start() {
    script ??= URL.createObjectURL(new Blob([`(${workerScript})()`], { type: "text/javascript" }));
    const worker = new Worker(script);
    worker.postMessage({ module });
    return worker;
  }
  return {
    async prepare() {
      loading ??= loadPart(part).then(WebAssembly.compile);
      try {
        module = await loading;
      } catch {
        loading = null;
        throw new Error(
          say(
            `${part} could not be loaded. Check the connection; without a web server, open playground.html`,
            `无法载入 ${part}。请检查网络；没有网页服务器时，请打开 playground.html`,
          ),
        );
      }
    },
    send: (route, body, signal) =>
      new Promise((resolve, reject) => {
        const worker = idle.pop() ?? start();
        const end = () => {
          worker.terminate();
          reject(new Error());
        };
        signal.addEventListener("abort", end);
        worker.onerror = (event) => {
          event.preventDefault();
          end();
        };
        worker.onmessage = ({ data: [bytes, isFile] }) => {
          signal.removeEventListener("abort", end);
          idle.push(worker);
          resolve(isFile ? new Blob([bytes]) : JSON.parse(new TextDecoder().decode(bytes)));
        };
        worker.postMessage({ route, body });
        if (spare && !idle.length) idle.push(start());
      }),
  };
}

const POOLS = [workerPool("engine.bin", true), workerPool("downloads.bin", false)];
const poolFor = (route) => POOLS[route === "download" ? 1 : 0];
const inWorker = {
  font: () => loadPart("font.bin"),
  prepare: (route) => poolFor(route).prepare(),
  silence: () =>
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
    .catch(() => ({ error: transport.silence() }));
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
