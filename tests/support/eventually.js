/** Retries an assertion until it holds, or throws its last failure. */
export async function eventually(assertion, timeout = 20_000) {
  for (const deadline = Date.now() + timeout; ; await new Promise((wake) => setTimeout(wake, 25))) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
