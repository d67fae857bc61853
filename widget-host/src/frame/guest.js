// Runs first in a framed page. It stands in for `window.openai`, and tells the host what goes wrong.

/**
 * @param {Record<string, unknown> | null} globals Those of `window.openai`, if the host has it.
 * @param {string[]} members Its methods.
 */
function guest(globals, members) {
  const host = window.parent;
  /** @type {(simulator: string, detail?: object) => void} */
  const tell = (simulator, detail) => host.postMessage({ simulator, ...detail }, "*");
  /** @type {PromiseWithResolvers<unknown>[]} */
  const calls = [];

  /** @param {unknown} argument */
  async function asJson(argument) {
    if (!(argument instanceof File)) return argument;
    const reader = new FileReader();
    reader.readAsDataURL(argument);
    await new Promise((resolve) => reader.addEventListener("loadend", resolve));
    return { name: argument.name, url: reader.result };
  }

  /** @param {string} name */
  const member =
    (name) =>
    async (/** @type {unknown[]} */ ...given) => {
      const id = calls.push(Promise.withResolvers()) - 1;
      const args = given[0] instanceof File ? await Promise.all(given.map(asJson)) : given;
      tell("call", { id, name, args: JSON.parse(JSON.stringify(args)) });
      return calls[id].promise;
    };
  const openai = globals && Object.assign(globals, Object.fromEntries(members.map((name) => [name, member(name)])));
  if (openai) Object.assign(window, { openai });

  /** @type {(root: ParentNode) => Element[]} */
  const elementsIn = (root) =>
    Array.from(root.querySelectorAll("*")).flatMap((it) => [it, ...(it.shadowRoot ? elementsIn(it.shadowRoot) : [])]);

  /** @param {Element} element */
  const isInSight = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    element.getBoundingClientRect().height > 8;

  /** @type {Record<string, (message: any) => void>} */
  const orders = {
    reply: ({ id, result, error }) => (error ? calls[id].reject(new Error(error)) : calls[id].resolve(result)),
    globals({ globals }) {
      Object.assign(openai ?? {}, globals);
      dispatchEvent(new CustomEvent("openai:set_globals", { detail: { globals } }));
    },
    style: ({ css }) => document.getElementById("widget-style")?.replaceChildren(css),
    look() {
      const all = elementsIn(document);
      const tops = [document.body, ...all.flatMap((it) => Array.from(it.shadowRoot?.children ?? []))];
      const texts = tops.map((it) => (it instanceof HTMLElement && it.checkVisibility() ? it.innerText : ""));
      const graphics = all.filter((it) => it.matches("canvas, img, svg, video, iframe, input, textarea"));
      tell("looked", { text: texts.join("\n").trim(), graphics: graphics.some(isInSight) });
    },
  };

  // This listener is the first, so the page never hears these messages.
  addEventListener("message", (event) => {
    if (event.source !== host || !event.data?.simulator) return;
    event.stopImmediatePropagation();
    orders[event.data.simulator]?.(event.data);
  });
  addEventListener("securitypolicyviolation", (event) =>
    tell("violation", { directive: event.effectiveDirective, blocked: event.blockedURI }),
  );
  addEventListener("error", ({ message }) => tell("error", { message }));
  addEventListener(
    "error",
    ({ target }) => target instanceof HTMLScriptElement && tell("unloaded", { url: target.src }),
    true,
  );
  addEventListener("unhandledrejection", ({ reason }) => tell("error", { message: String(reason) }));
  addEventListener("DOMContentLoaded", () => tell("loaded"));
}
