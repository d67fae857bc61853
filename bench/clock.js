// Times a widget from the moment that its frame is given its page.
import { launch } from "../tests/support/browser.js";

/** Chromium slows a page's own process only, so here the frame shares that, and the host is slowed too. */
export const launchForSlowdown = () => launch({ args: ["--disable-site-isolation-trials"] });

/**
 * Runs first in the frame. Whenever `read` gives something new, it lays the page out and tells the
 * host when that was done.
 */
function watch(read) {
  let last;
  new MutationObserver(() => {
    const state = read();
    if (!state || JSON.stringify(state) === last) return;
    last = JSON.stringify(state);
    void document.body.offsetHeight;
    parent.postMessage({ shown: { at: performance.timeOrigin + performance.now(), ...state } }, "*");
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

/** Waits in the host page, so that nothing polls while the clock runs. */
function listen() {
  const [shown, changes] = [[], new EventTarget()];
  addEventListener(
    "message",
    ({ data }) => data.shown && (shown.push(data.shown), changes.dispatchEvent(new Event("shown"))),
  );
  window.when = async (test) => {
    while (!shown.some(test)) await new Promise((wake) => changes.addEventListener("shown", wake, { once: true }));
    return shown.find(test).at;
  };
}

/** `when(test)` gives the instant of the first state that passes. With `slowdown`, the frame runs that many times slower. */
export async function mountTimed(browser, { read, slowdown, ...options }) {
  const widget = await browser.mount(null, {
    ...options,
    slowdown,
    script: `() => (${watch})(${read})`,
    prepare: listen,
  });
  const when = (test) => widget.page.evaluate(`window.when(${test})`);
  await when("() => true");
  return {
    ...widget,
    when,
    loadedAt: await widget.page.evaluate(() => window.loadedAt),
    close: () => widget.page.context().close(),
  };
}
