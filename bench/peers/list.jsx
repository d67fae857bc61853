// The list itself, which is the same in React and in Preact.
export function List({ app, data, setData }) {
  const show = ({ id, done }) =>
    setData((data) => ({ ...data, tasks: data.tasks.map((task) => (task.id === id ? { ...task, done } : task)) }));
  const setDone = async (id, done) => {
    show({ id, done });
    const result = await app.callServerTool({ name: "set_task_done", arguments: { list: data.list, id, done } });
    show(result.structuredContent);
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
