// Makes the output of wasm2js behave as the wasm does, so that one glue serves both.

/**
 * Which parameters are 64-bit integers, and whether the result is one.
 * @typedef {Record<string, [boolean[], boolean]>} Signatures
 */

const PAGE = 65536;
const TWO_32 = 2 ** 32;

/**
 * @param {(imports: object) => Exports} instantiateTranslated
 * @param {{ imports: Signatures, exports: Signatures }} wide
 */
function offerJsEngine(instantiateTranslated, wide) {
  window.__widget.instantiateJs = ({ g }) => {
    // wasm2js passes an i64 as two i32s, and returns the high half on the side.
    let high = 0;
    /** @param {bigint} value */
    const split = (value) => [Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n))];
    /** @type {(low: number, high: number) => bigint} */
    const join = (low, high) => (BigInt(high | 0) << 32n) | BigInt(low >>> 0);
    /** @type {(low: number, high: number) => number} */
    const pair = (low, upper) => ((high = upper | 0), low | 0);
    /** @param {number} whole */
    const wholePair = (whole) => pair(whole, Math.floor(whole / TWO_32));

    let bytes = new Uint8Array();
    let words = new Int32Array();
    let pages = 0;

    const env = {
      getTempRet0: () => high,
      /** @param {number} value */
      setTempRet0: (value) => (high = value),

      // wasm2js copies all memory at each growth, so room is made ahead. It also leaves the old
      // buffer attached, and detachment is how the glue learns of growth.
      size: () => pages,
      /** @param {number} more */
      grow(more) {
        const room = bytes.length / PAGE;
        const wanted = pages + (more >>> 0);
        if (wanted >= 32768) return -1;
        if (wanted > room) {
          const old = bytes.buffer;
          exports.memory.grow(Math.min(Math.max(wanted, 2 * room), 32767) - room);
          structuredClone(old, { transfer: [old] });
          bytes = new Uint8Array(exports.memory.buffer);
          words = new Int32Array(bytes.buffer);
        }
        return (pages = wanted) - more;
      },

      // wasm2js can crash on these when it finds that their length is constant.
      /** @type {(to: number, from: number, length: number) => void} */
      copy(to, from, length) {
        // Most copies move a small struct, for which a loop is faster than a call into the browser.
        if (length > 96 || (to | from | length) & 3 || (to > from && to < from + length))
          bytes.copyWithin(to, from, from + length);
        else for (let at = 0; at < length; at += 4) words[(to + at) >> 2] = words[(from + at) >> 2];
      },
      /** @type {(to: number, value: number, length: number) => void} */
      fill: (to, value, length) => void bytes.fill(value, to, to + length),

      // Rust's `as` saturates, and Binaryen's lowering of these casts does not.
      /** @param {number} x */
      toI32: (x) => Math.min(Math.max(x, -(2 ** 31)), 2 ** 31 - 1) | 0,
      /** @param {number} x */
      toU32: (x) => Math.min(Math.max(x, 0), TWO_32 - 1) | 0,
      /** @param {number} x */
      toI64: (x) => (x >= 2 ** 63 ? pair(-1, 2 ** 31 - 1) : wholePair(Math.trunc(Math.max(x, -(2 ** 63))))),
      /** @param {number} x */
      toU64: (x) => (x >= 2 ** 64 ? pair(-1, -1) : wholePair(Math.trunc(Math.max(x, 0)))),

      /** @type {(low: number, high: number) => number} */
      i64ToF32: (low, upper) => toF32(low, upper | 0),
      /** @type {(low: number, high: number) => number} */
      u64ToF32: (low, upper) => toF32(low, upper >>> 0),
    };

    const glue = [...g];
    for (const [index, [params, result]] of Object.entries(wide.imports)) {
      /** @param {number[]} halves */
      glue[+index] = (...halves) => {
        let next = 0;
        const args = params.map((isWide) => (isWide ? join(halves[next++], halves[next++]) : halves[next++]));
        const value = g[+index](...args);
        if (!result) return value;
        const [low, upper] = split(value);
        return pair(low, upper);
      };
    }

    const exports = instantiateTranslated({ g: glue, env });
    bytes = new Uint8Array(exports.memory.buffer);
    words = new Int32Array(bytes.buffer);
    pages = bytes.length / PAGE;

    for (const [name, [params, result]] of Object.entries(wide.exports)) {
      const narrow = exports[name];
      /** @param {any[]} args */
      exports[name] = (...args) => {
        const value = narrow(...args.flatMap((arg, index) => (params[index] ? split(arg) : [arg])));
        return result ? join(value, high) : value;
      };
    }
    return exports;
  };
}

/**
 * Going through a double would round twice. Bits that a double drops are folded into one it keeps.
 * @param {number} low
 * @param {number} high
 */
function toF32(low, high) {
  const fitsDouble = Math.abs(high) < 2 ** 21;
  const kept = fitsDouble ? low : (low | ((low & 0x7ff) + 0x7ff)) & ~0x7ff;
  return Math.fround(high * TWO_32 + (kept >>> 0));
}
