// The static page's engine: Rust as WebAssembly, in workers.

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
