// Retakes the manual's pictures, after `tests/run --quick`: node docs/screenshots.js
// With `--all FOLDER [NAME...]`, it writes a sheet for each widget instead: every state, theme and width.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../tests/support/browser.js";
import { BACKGROUND, inChat } from "../tests/support/chat.js";
import { preview, previewPage } from "../tests/support/cli.js";
import { gallery } from "../tests/support/servers.js";
import { SHOWCASE, showcase, statesOf } from "../tests/support/showcase.js";

/** What to press first, for a widget that is at its best further in. */
const CLICKS = {
  images: ["Try a sample"],
  listings: ["Shortlist Harbour loft"],
  "restaurant-list": ["Favourite: Slow Kettle"],
  "restaurant-video": ["Basil"],
  shop: ["Add Stoneware mug"],
};

/** The README's picture, as columns of widgets. */
const COLUMNS = [
  [660, ["listings", "kanban", "restaurant-carousel"]],
  [660, ["explorer", "images"]],
  [380, ["restaurant-list", "booking", "shop", "dice"]],
];

const [browser, server] = await Promise.all([launch(), gallery()]);

async function shot(name, { state = "full", theme, width }) {
  const widget = await inChat(browser, null, await showcase(server, name, state), { theme, width, height: 1600 });
  if (state === "full") {
    await widget.sees(SHOWCASE[name].shows);
    for (const button of CLICKS[name] ?? []) await widget.click(button);
    await widget.page.mouse.move(0, 0);
  }
  await widget.page.waitForTimeout(name === "explorer" && state === "empty" ? 2500 : 450);
  const png = await widget.page.locator("iframe").screenshot();
  await widget.page.context().close();
  return `<img src="data:image/png;base64,${png.toString("base64")}">`;
}

async function sheet(path, background, columns) {
  const page = await browser.newPage(null);
  const style = `main { display: flex; gap: 16px; width: max-content; padding: 16px; background: ${background} }
    div { display: flex; flex-direction: column; gap: 16px } img { border: 1px solid #8884; border-radius: 16px }`;
  await page.setContent(
    `<style>${style}</style><main>${columns.map((it) => `<div>${it.join("")}</div>`).join("")}</main>`,
  );
  await page.locator("main").screenshot({ path });
  console.log(path);
}

async function previewShot(path, colorScheme) {
  const stops = [];
  const { url } = await preview({ after: (stop) => stops.push(stop) }, server.url);
  const { page, view, button } = previewPage(
    await browser.newPage(null, url, { viewport: { width: 1440, height: 820 }, colorScheme }),
  );
  await button("render_listings_widget").click();
  for (const id of ["2", "3"]) {
    await button("Add to ids").click();
    await page.getByLabel(`ids ${id}`, { exact: true }).fill(id);
  }
  await button("Call").click();
  await view.getByRole("button", { name: "Shortlist Harbour loft" }).click();
  await page.getByText("has shortlisted").waitFor();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(450);
  await page.screenshot({ path });
  await Promise.all(stops.map((stop) => stop()));
}

/** One at a time, so that no picture is of a page that is still drawing. */
async function each(items, make) {
  const made = [];
  for (const item of items) made.push(await make(item));
  return made;
}

try {
  const [all, folder = join(import.meta.dirname, "images"), ...names] = process.argv.slice(2);
  mkdirSync(folder, { recursive: true });
  if (all) {
    const looks = [
      ["light", 640],
      ["dark", 640],
      ["light", 320],
      ["dark", 320],
    ];
    if (!names.length) await previewShot(join(folder, "preview.png"), "dark");
    for (const name of names.length ? names : Object.keys(SHOWCASE)) {
      const column = ([theme, width]) => each(statesOf(name), (state) => shot(name, { state, theme, width }));
      await sheet(join(folder, `${name}.png`), "#888", await each(looks, column));
    }
  } else {
    for (const theme of ["light", "dark"]) {
      const column = ([width, names]) => each(names, (name) => shot(name, { theme, width }));
      await sheet(join(folder, `gallery-${theme}.png`), BACKGROUND[theme], await each(COLUMNS, column));
    }
    await previewShot(join(folder, "preview.png"), "light");
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
