// The two databases, for the benchmarks of the store.
import { join } from "node:path";
import { postgres } from "../tests/support/postgres.js";
import { scratch } from "../tests/support/servers.js";

/** Yields each database's name and location, new and empty. */
export async function* databases() {
  yield ["SQLite", join(scratch(), "db")];
  const database = await postgres();
  try {
    yield ["PostgreSQL", database.url];
  } finally {
    await database.stop();
  }
}
