// The tasks widget as a Preact author would write it on the official SDK.
import { App, applyDocumentTheme, applyHostStyleVariables } from "@modelcontextprotocol/ext-apps";
import { render } from "preact";
import { useState } from "preact/hooks";
import { List } from "./list.jsx";

const app = new App({ name: "tasks", version: "1.0.0" });

function applyContext({ theme, styles }) {
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
}

// Preact runs effects after a paint, so connecting in one would cost it a frame.
let [opening, show] = [null, (data) => (opening = data)];
app.ontoolresult = (result) => show(result.structuredContent);
app.onhostcontextchanged = applyContext;
app.connect().then(() => applyContext(app.getHostContext()));

function Tasks() {
  const [data, setData] = useState(opening);
  show = setData;
  return data && <List app={app} data={data} setData={setData} />;
}

render(<Tasks />, document.getElementById("widget"));
