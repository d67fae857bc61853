// The floor: the tasks widget with no SDK, no framework and no handling of anything that goes wrong.
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
};

function show({ list, tasks }) {
  const heading = element("h1");
  const count = () => (heading.textContent = `${tasks.filter((task) => task.done).length} of ${tasks.length} done`);
  const row = (task) => {
    const box = element("input", { type: "checkbox", checked: task.done });
    box.addEventListener("change", () => {
      task.done = box.checked;
      count();
      post({
        id: 2,
        method: "tools/call",
        params: { name: "set_task_done", arguments: { list, id: task.id, done: task.done } },
      });
    });
    return element("label", {}, box, task.title);
  };
  const section = ([category, tasks]) => element("section", {}, element("h2", {}, category), ...tasks.map(row));
  count();
  document.body.append(
    element(
      "main",
      {},
      heading,
      ...Array.from(
        Map.groupBy(tasks, (task) => task.category),
        section,
      ),
    ),
  );
  post({ method: "ui/notifications/size-changed", params: { height: document.body.scrollHeight } });
}

addEventListener("message", ({ data }) => {
  if (data.id === 1) post({ method: "ui/notifications/initialized" });
  if (data.method === "ui/notifications/tool-result") show(data.params.structuredContent);
});
post({
  id: 1,
  method: "ui/initialize",
  params: { appInfo: { name: "tasks", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" },
});
