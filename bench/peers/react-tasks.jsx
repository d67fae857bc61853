// The tasks widget as a React author would write it on the official SDK.
import { useApp, useHostStyles } from "@modelcontextprotocol/ext-apps/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { List } from "./list.jsx";

function Tasks() {
  const [data, setData] = useState(null);
  const { app } = useApp({
    appInfo: { name: "tasks", version: "1.0.0" },
    capabilities: {},
    onAppCreated: (app) => (app.ontoolresult = (result) => setData(result.structuredContent)),
  });
  useHostStyles(app, app?.getHostContext());
  return data && <List app={app} data={data} setData={setData} />;
}

createRoot(document.getElementById("widget")).render(<Tasks />);
