// Starts the widget on whichever engine the frame allows. The bundler appends the call to `load`.

/**
 * @typedef {Record<string, any>} Exports
 * @typedef {{ imports: Function[], attach(exports: Exports): void }} Glue
 */

/**
 * @param {Glue} glue
 * @param {number} memoryOffset Where the module's data belongs.
 */
async function load(glue, memoryOffset) {
  const config = JSON.parse(block("config") ?? "{}");
  const standIn = standBy(config.initialize);
  let failed = false;

  /** @param {unknown} cause */
  const fail = (cause) => {
    if (!failed) standIn.takeOver(cause instanceof Error ? cause.message : String(cause));
    failed = true;
    // Unwinding is the only way to stop translated code, which does not trap.
    throw cause;
  };

  /**
   * Whatever unwinds through Rust leaves it broken, so it is never entered again.
   * @param {Function} entry
   */
  const guarded =
    (entry) =>
    /** @param {unknown[]} args */ (...args) => {
      try {
        return failed ? undefined : entry(...args);
      } catch (error) {
        // wasm-bindgen turns a listener away like this before it has run any of it.
        if (String(error).includes("closure invoked recursively")) throw error;
        return fail(error);
      }
    };

  window.__widget = { config, handOver: standIn.handOver, fail };
  try {
    await letMessagesPass();
    const imports = { g: glue.imports };
    const [memory, instance] = await Promise.all([inflate("memory"), instantiate(imports)]);
    new Uint8Array(instance.memory.buffer).set(memory, memoryOffset);
    const exports = { ...instance };
    for (const name in exports) {
      if (name !== "memory" && !name.startsWith("_")) exports[name] = guarded(exports[name]);
    }
    glue.attach(exports);
    await letMessagesPass();
    exports.__wbindgen_start();
  } catch (error) {
    fail(error);
  }
}

/**
 * @param {any} imports
 * @returns {Promise<Exports>}
 */
async function instantiate(imports) {
  const { dataset } = document.documentElement;
  try {
    // An empty module finds out whether the frame's policy lets us compile, before any inflating.
    void new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
    const { instance } = await WebAssembly.instantiate(await inflate("wasm"), imports);
    dataset.engine = "wasm";
    return instance.exports;
  } catch (error) {
    if (!HAS_JS_ENGINE) {
      throw new Error("This host does not run WebAssembly, and the widget was built with --wasm-only.", {
        cause: error,
      });
    }
  }
  // The standard's policy permits an inline script, and no eval, blob or worker.
  const script = document.createElement("script");
  script.textContent = new TextDecoder().decode(await inflate("js"));
  await letMessagesPass();
  document.head.append(script);
  script.remove();
  const { instantiateJs } = window.__widget;
  if (!instantiateJs) throw new Error("This host runs neither WebAssembly nor added scripts.");
  dataset.engine = "js";
  return instantiateJs(imports);
}

/**
 * A message leaves the frame only once the task that posted it has ended. This waits for two tasks,
 * so that the host's reply comes in and the answer to it goes out. A timer could be throttled.
 */
async function letMessagesPass() {
  const { port1, port2 } = new MessageChannel();
  port1.start();
  for (let task = 0; task < 2; task++) {
    port2.postMessage(0);
    await new Promise((resolve) => port1.addEventListener("message", resolve));
  }
}

/** @param {string} name */
function block(name) {
  return document.getElementById(`widget-${name}`)?.textContent;
}

/**
 * @param {string} name
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function inflate(name) {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const writer = writable.getWriter();
  // The reader reports any error.
  Promise.allSettled([writer.write(fromBase85(block(name) ?? "")), writer.close()]);

  // This is faster than going through a Blob or a Response.
  const reader = readable.getReader();
  const chunks = [];
  for (let read; !(read = await reader.read()).done;) chunks.push(read.value);
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/**
 * Reads what `pack.rs` wrote.
 * @param {string} text
 */
function fromBase85(text) {
  const codes = new TextEncoder().encode(text);
  const digit = new Uint8Array(128).map((_, code) => code - (code > 92 ? 39 : code > 60 ? 38 : 37));
  const words = new Uint32Array((codes.length - 1) / 5);
  for (let word = 0, at = 0; word < words.length; word++) {
    const high = ((digit[codes[at++]] * 85 + digit[codes[at++]]) * 85 + digit[codes[at++]]) * 85 + digit[codes[at++]];
    words[word] = Math.imul(high, 85) + digit[codes[at++]];
  }
  return new Uint8Array(words.buffer, 0, 4 * words.length - digit[codes[codes.length - 1]]);
}
