// Speaks to the host while Rust cannot: until an engine has started, and after it has failed.

/**
 * Does the handshake and listens. `handOver` gives Rust what has come so far, as the messages up to
 * the handshake's reply and, if that has come, those since. Rust takes each out as it reads it.
 * `takeOver` shows the result's text and a reason in place of the view, and answers what is left.
 * @param {object | undefined} initialize The handshake's parameters. The preview page has none.
 */
function standBy(initialize) {
  /** @type {any[][]} */
  const backlog = [[]];
  let isHolding = true;
  /** @type {any} */
  let result;
  /** @type {string | undefined} */
  let reason;
  let connected = false;
  let theme = "";

  /** @param {object} message */
  const post = (message) => initialize && window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const ask = () => connected || post({ id: 0, method: "ui/initialize", params: initialize });

  const reportSize = () => {
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    if (connected) post({ method: "ui/notifications/size-changed", params: { height } });
    else window.openai?.notifyIntrinsicHeight?.(height);
  };

  const show = () => {
    if (reason === undefined) return;
    const notice = paragraph("widget-notice", `This widget stopped working. ${reason}`);
    notice.setAttribute("role", "alert");
    document.body.replaceChildren(notice, paragraph("widget-text", resultText(result)));
    if (theme) document.documentElement.style.colorScheme = theme;
    reportSize();
  };

  /** @param {any} message */
  const answer = ({ id, method }) => {
    if (reason === undefined || !method || id === undefined) return;
    const isKnown = method === "ping" || method === "ui/resource-teardown";
    post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: reason } });
  };

  window.addEventListener("message", ({ source, data }) => {
    if (source !== window.parent || data?.jsonrpc !== "2.0") return;
    if (isHolding) backlog.at(-1)?.push(data);
    const { id, method, params } = data;
    theme =
      (data.result?.hostContext ?? (method === "ui/notifications/host-context-changed" && params))?.theme ?? theme;
    if (method === "ui/notifications/tool-result") result = params;
    if (!method && id === 0 && !data.error && !connected) {
      connected = true;
      backlog.push([]);
      if (isHolding || reason !== undefined) post({ method: "ui/notifications/initialized", params: {} });
    }
    answer(data);
    show();
  });
  window.addEventListener("openai:set_globals", show);
  ask();

  return {
    handOver() {
      isHolding = false;
      return backlog;
    },

    /** @param {string} why */
    takeOver(why) {
      reason = why;
      isHolding = false;
      backlog.flat().forEach(answer);
      for (const delay of [250, 1000, 3000]) setTimeout(ask, delay);
      new ResizeObserver(reportSize).observe(document.body);
      show();
    },
  };
}

/**
 * A result's words, or else its data. Never its `_meta`.
 * @param {any} result
 */
function resultText(result) {
  /** @type {any[]} */
  const blocks = Array.isArray(result?.content) ? result.content : [];
  const texts = blocks.map((block) => block?.text).filter((text) => typeof text === "string");
  const words = texts.filter((text) => !text.startsWith("{"));
  const data = result?.structuredContent ?? window.openai?.toolOutput;
  return words.join("\n") || texts.join("\n") || (data ? JSON.stringify(data, null, 2) : "");
}

/**
 * @param {string} className
 * @param {string} textContent
 */
function paragraph(className, textContent) {
  return Object.assign(document.createElement("p"), { className, textContent });
}
