// A call that opens each of the gallery's widgets, for the tests, the benchmark and the screenshots.
import { open } from "./servers.js";

const card = (title, tag, details = "") => ({ title, tag, details });

export const BOARD = {
  title: "Spring launch",
  columns: [
    {
      name: "To do",
      cards: [
        card("Write the announcement", "Copy", "Two paragraphs, and a link to the pricing page."),
        card("Record the demo", "Video"),
        card("Translate the help pages"),
      ],
    },
    { name: "Doing", limit: 2, cards: [card("Redraw the icons", "Design")] },
    { name: "Done", cards: [card("Choose a date"), card("Brief the support team", "Support")] },
  ],
};

const TASKS = [
  ["Buy oat milk", "Groceries"],
  ["Sourdough", "Groceries"],
  ["Move Thursday's dentist appointment", "Errands"],
  ["Renew the passport", "Errands"],
].map(([title, category]) => ({ title, category }));

const made = async (server, tool, input, key) => ({ [key]: (await server.call(tool, input)).structuredContent[key] });

async function someDone(server) {
  const { list } = await made(server, "create_tasks", { tasks: TASKS }, "list");
  await server.call("set_task_done", { list, id: 1, done: true });
  return { list };
}

const restaurants = (tool, shows) => ({
  tool,
  shows,
  full: { ids: [1, 2, 3, 4, 5, 6] },
  empty: { ids: [] },
  failed: { ids: [99] },
});

const CHARTS = ["revenue_by_week", "amount_by_quantity", "revenue_by_region", "revenue_by_product"];

/** Each widget's tool, some text that it then `shows`, and an input for each state that it has. */
export const SHOWCASE = {
  booking: { tool: "start_booking", shows: "Tune-up", full: {}, failed: { service: "paint" } },
  dice: {
    tool: "render_dice_widget",
    shows: "6-sided die",
    full: { sides: 6, value: 5 },
    failed: { sides: 6, value: 7 },
  },
  explorer: {
    tool: "explore_orders",
    shows: "100,000 sample orders",
    full: { title: "Sales in 2026", charts: CHARTS },
    empty: { title: "Complaints", charts: CHARTS.slice(0, 1), filter: { note: "broken" } },
    failed: { title: "Sales", charts: [], filter: { region: "Mars" } },
  },
  images: {
    tool: "show_images",
    shows: "Try a sample",
    full: {},
    failed: { pictures: [{ file_id: "f", download_url: "", file_name: "Notes.pdf", mime_type: "application/pdf" }] },
  },
  kanban: {
    tool: "show_board",
    shows: "Record the demo",
    full: (server) => made(server, "create_board", BOARD, "board"),
    empty: (server) =>
      made(server, "create_board", { ...BOARD, columns: BOARD.columns.map((it) => ({ ...it, cards: [] })) }, "board"),
    failed: { board: "gone" },
  },
  listings: {
    tool: "render_listings_widget",
    shows: "Garden cottage",
    full: { ids: [1, 2, 3, 4, 6, 9] },
    empty: { ids: [] },
    failed: { ids: [99] },
  },
  "restaurant-album": restaurants("show_restaurant_album", "1 of 6"),
  "restaurant-carousel": restaurants("show_restaurant_carousel", "Slow Kettle"),
  "restaurant-list": restaurants("show_restaurant_list", "Slow Kettle"),
  "restaurant-map": restaurants("show_restaurant_map", "Ember & Crust"),
  "restaurant-video": { tool: "show_restaurant_video", shows: "The dough rests", full: { id: 1 }, failed: { id: 2 } },
  shop: { tool: "show_shop", shows: "Stoneware mug", full: {}, failed: { currency: "XXX" } },
  tasks: {
    tool: "show_tasks",
    shows: "1 of 4 done",
    full: someDone,
    empty: (server) => made(server, "create_tasks", { tasks: [] }, "list"),
    failed: { list: "gone" },
  },
};

/** The call for a state: full, empty, failed, or loading, which has no result yet. */
export async function showcase(server, name, state = "full") {
  const input = SHOWCASE[name][state === "loading" ? "full" : state];
  const call = await open(server, SHOWCASE[name].tool, typeof input === "function" ? await input(server) : input);
  return state === "loading" ? { html: call.html, server: call.server } : call;
}

export const statesOf = (name) =>
  ["full", "loading", "empty", "failed"].filter((state) => state === "loading" || SHOWCASE[name][state]);
