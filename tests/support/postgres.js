// A real PostgreSQL of the test's own, on loopback.
import { execFileSync } from "node:child_process";
import { chownSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, scratch, start } from "./servers.js";

export async function postgres() {
  const [debian] = globSync("/usr/lib/postgresql/*/bin");
  const program = (name) => (debian ? join(debian, name) : name);
  const [folder, port] = [scratch(), await freePort()];
  // PostgreSQL refuses to run as root.
  const NOBODY = 65534;
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { cwd: folder, env: { ...process.env, LC_ALL: "C" }, ...user };
  execFileSync(program("initdb"), ["-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync"], options);

  let running;
  const args = ["-D", "data", "-p", port, "-h", "127.0.0.1", "-k", ""];
  const resume = async () => (running = await start(program("postgres"), args, /ready to accept/, options));
  await resume();
  const url = `postgres://test@127.0.0.1:${port}/postgres`;
  /** Signals the server and its backends, which are each in a process group of their own. */
  const signal = (name) => {
    const { pid } = running.child;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    for (const id of [pid, ...children]) process.kill(Number(id), name);
  };
  const sql = (text) => execFileSync(program("psql"), [url, "-qv", "ON_ERROR_STOP=1"], { input: text });
  return { sql, signal, url, resume, stop: () => running.stop("SIGQUIT") };
}
