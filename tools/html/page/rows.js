// Stretches of time, in columns: samples, waits, runs on a core, spans, or markers.

export class Rows {
  /**
   * @param {import('./unpack.js').Packed} packed
   * @param {string} name
   */
  constructor(packed, name) {
    const { grain, slot } = packed.header.tables[name];
    this.slot = slot;
    /** In rising order. */
    this.start = packed.numbers(`${name}.start`, Float64Array);
    this.length = packed.numbers(`${name}.length`, Float64Array);
    /** Samples, or the nanoseconds of the length that were taken. */
    this.weight = packed.numbers(`${name}.weight`, Float64Array);
    /** In a span: 0, or one more than the index of its job. */
    this.thread = packed.ids(`${name}.thread`);
    /** The CPU of a run, the reason for a wait, the track of a span, or who set a marker. */
    this.place = packed.ids(`${name}.place`);
    /** The stack of a sample or a wait, the name of a span, or the text of a marker. */
    this.what = packed.ids(`${name}.what`);
    /** In a span or a marker: 0, or one more than its colour. */
    this.line = packed.ids(`${name}.line`);
    this.count = this.start.length;
    this.longest = 0;
    for (let row = 0, steps = 0; row < this.count; row++) {
      steps += this.start[row];
      this.start[row] = packed.header.extent[0] + steps * grain;
      this.length[row] *= grain;
      this.longest = Math.max(this.longest, this.length[row]);
    }
  }
}

/**
 * The first index below `count` for which `isReached` holds, or else `count`.
 * @param {number} count
 * @param {(index: number) => boolean} isReached false, and from some index on true
 */
export function firstWhere(count, isReached) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The rows that have each value of a column.
 * @param {Int32Array} column
 */
export function rowsBy(column) {
  /** @type {Map<number, number[]>} */
  const groups = new Map();
  for (let row = 0; row < column.length; row++) {
    const group = groups.get(column[row]);
    if (group) group.push(row);
    else groups.set(column[row], [row]);
  }
  return groups;
}
