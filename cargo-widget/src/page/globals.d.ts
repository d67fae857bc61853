/** The bundler defines this, so that a page with wasm only has no loader for the other engine. */
declare const HAS_JS_ENGINE: boolean;

interface Window {
  /** What the loader offers Rust, and what the JavaScript engine offers the loader. */
  __widget: {
    config: object;
    handOver(): unknown[][];
    fail(cause: unknown): never;
    instantiateJs?(imports: { g: Function[] }): Exports;
  };
  openai?: { toolOutput?: unknown; notifyIntrinsicHeight?(height: number): void };
}
