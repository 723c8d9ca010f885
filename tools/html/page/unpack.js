// Opens the data at the end of the page: base64 of zlib of a line of JSON, and then the columns that it lists.

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

export class Packed {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const lineEnd = bytes.indexOf(10);
    /** @type {import('./types.js').Header} */
    this.header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
    this.bytes = bytes.subarray(lineEnd + 1);
  }

  /**
   * Reads a column of LEB128 numbers.
   * @template {Int32Array | Float64Array} Column
   * @param {string} name
   * @param {new (count: number) => Column} Type
   */
  numbers(name, Type) {
    const { bytes } = this;
    const [offset, count] = this.header.columns[name];
    const column = new Type(count);
    for (let index = 0, at = offset; index < count; index++) {
      let value = 0;
      let scale = 1;
      for (; bytes[at] >= 128; scale *= 128) value += (bytes[at++] - 128) * scale;
      column[index] = value + bytes[at++] * scale;
    }
    return column;
  }

  /** @param {string} name */
  ids(name) {
    return this.numbers(name, Int32Array);
  }

  /** @param {string} name */
  floats(name) {
    const [offset, count] = this.header.columns[name];
    return new Float32Array(this.bytes.slice(offset, offset + count * 4).buffer);
  }
}

/** @param {string} text */
export async function unpack(text) {
  const stream = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Packed(new Uint8Array(await new Response(stream).arrayBuffer()));
}
