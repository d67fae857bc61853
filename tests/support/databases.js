// The two databases. Each gives how to start an instance on it, and ways for it to be away, which give the way back.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { postgres } from "./postgres.js";
import { scratch } from "./servers.js";

export const DATABASES = {
  // No setting: instances started in one folder share its file.
  async SQLite() {
    const cwd = scratch();
    const file = join(cwd, "widget.sqlite");
    const moved = () => (renameSync(file, `${file}.away`), () => renameSync(`${file}.away`, file));
    const locked = () => {
      const other = new DatabaseSync(file, { timeout: 5000 });
      other.exec("BEGIN EXCLUSIVE");
      return () => other.close();
    };
    const sql = (text) => {
      using other = new DatabaseSync(file, { timeout: 5000 });
      other.exec(text);
    };
    return { sql, options: { cwd, env: { WIDGET_DATABASE: undefined } }, outages: { moved, locked }, stop() {} };
  },
  async PostgreSQL() {
    const { url, stop, resume, signal, sql } = await postgres();
    const frozen = () => (signal("SIGSTOP"), () => signal("SIGCONT"));
    const crashed = () => stop().then(() => resume);
    return { sql, options: { env: { WIDGET_DATABASE: url } }, outages: { crashed, frozen }, stop };
  },
};
