// The tasks widget as a React author would write it on the official SDK.
import { useApp, useHostStyles } from "@modelcontextprotocol/ext-apps/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Tasks() {
  const [data, setData] = useState(null);
  const { app } = useApp({
    appInfo: { name: "tasks", version: "1.0.0" },
    capabilities: {},
    onAppCreated: (app) => (app.ontoolresult = (result) => setData(result.structuredContent)),
  });
  useHostStyles(app, app?.getHostContext());
  if (!data) return null;

  const setDone = async (id, done) => {
    setData({ ...data, tasks: data.tasks.map((task) => (task.id === id ? { ...task, done } : task)) });
    const result = await app.callServerTool({ name: "set_task_done", arguments: { list: data.list, id, done } });
    setData(result.structuredContent);
  };

  const done = data.tasks.filter((task) => task.done).length;
  return (
    <main>
      <h1 style={{ "--done": done, "--all": data.tasks.length }}>
        {data.tasks.length ? `${done} of ${data.tasks.length} done` : "No tasks"}
      </h1>
      {Array.from(
        Map.groupBy(data.tasks, (task) => task.category),
        ([category, tasks]) => (
          <section key={category}>
            <h2>{category}</h2>
            {tasks.map(({ id, title, done }) => (
              <label key={id}>
                <input type="checkbox" checked={done} onChange={(event) => setDone(id, event.target.checked)} />
                {title}
              </label>
            ))}
          </section>
        ),
      )}
    </main>
  );
}

createRoot(document.getElementById("widget")).render(<Tasks />);
