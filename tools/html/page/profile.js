// Adds up the samples, or the waits, of a selection.

import { firstWhere } from './rows.js';

export class Profile {
  /**
   * @param {import('./capture.js').Capture} capture
   * @param {'on' | 'off'} mode
   * @param {import('./types.js').Range | null} range
   * @param {number | null} thread
   * @param {boolean} skipsIdle
   */
  constructor(capture, mode, range, thread, skipsIdle = false) {
    this.isSkipped = capture.threads.map(({ tid }) => skipsIdle && tid === 0);
    this.stacks = capture.stacks;
    this.mode = mode;
    this.nodeSelf = new Float64Array(this.stacks.count);
    this.lines = new Float64Array(this.stacks.lineFile.length);
    /** Of every thread in the range, so that another can be chosen. */
    this.threads = new Float64Array(capture.threads.length);
    /** @type {number[]} */
    this.reasons = [];
    this.addRows(mode === 'on' ? capture.samples : capture.waits, range ?? [-Infinity, Infinity], thread);

    this.nodeTotal = this.nodeSelf.slice();
    for (let node = this.stacks.count - 1; node > 0; node--) {
      this.nodeTotal[this.stacks.parent[node]] += this.nodeTotal[node];
    }
    this.sum = this.nodeTotal[0];
    this.self = new Float64Array(this.stacks.names.length);
    this.addSelf();
    this.total = this.onceEach((node) => this.stacks.function[node]);
  }

  /**
   * @param {import('./rows.js').Rows} rows
   * @param {import('./types.js').Range} range
   * @param {number | null} thread
   */
  addRows(rows, [from, to], thread) {
    const isWait = this.mode === 'off';
    const first = firstWhere(rows.count, (row) => rows.start[row] >= from - rows.longest);
    for (let row = first; row < rows.count && rows.start[row] < to; row++) {
      const start = rows.start[row];
      const end = start + rows.length[row];
      let weight = rows.weight[row];
      if (start < from && end <= from) continue;
      if (start < from || end > to) weight *= (Math.min(end, to) - Math.max(start, from)) / (end - start);
      this.threads[rows.thread[row]] += weight;
      if ((thread !== null && rows.thread[row] !== thread) || this.isSkipped[rows.thread[row]]) continue;
      this.nodeSelf[rows.what[row]] += weight;
      this.lines[rows.line[row]] += weight;
      if (isWait) this.reasons[rows.place[row]] = (this.reasons[rows.place[row]] ?? 0) + weight;
    }
  }

  addSelf() {
    const { stacks } = this;
    for (let node = 1; node < stacks.count; node++) {
      const weight = this.nodeSelf[node];
      if (weight === 0) continue;
      // As in the text report, a symbol keeps the samples of what was inlined in it.
      const symbol = this.innermost(node, (id) => !stacks.isInlined(id));
      if (this.mode === 'on') {
        this.self[stacks.function[symbol]] += weight;
        if (symbol !== node) this.self[stacks.function[node]] += weight;
      } else {
        const waiter =
          this.innermost(symbol, (id) => !stacks.isInlined(id) && !stacks.isInKernel(id)) ||
          this.innermost(symbol, (id) => !stacks.isInlined(id) && !stacks.isScheduler(id));
        this.self[stacks.function[waiter || symbol]] += weight;
      }
    }
  }

  /**
   * @param {number} node
   * @param {(id: number) => boolean} isWanted
   */
  innermost(node, isWanted) {
    while (node !== 0 && !isWanted(this.stacks.function[node])) node = this.stacks.parent[node];
    return node;
  }

  /**
   * Gives each node's total to a function. A stack counts once for each function, however it recurses.
   * @param {(node: number) => number} functionOf 0 for none
   */
  onceEach(functionOf) {
    const totals = new Float64Array(this.stacks.names.length);
    const countedUpTo = new Int32Array(totals.length);
    for (let node = 1; node < this.stacks.count; node++) {
      const id = this.nodeTotal[node] === 0 ? 0 : functionOf(node);
      if (id === 0 || node < countedUpTo[id]) continue;
      totals[id] += this.nodeTotal[node];
      countedUpTo[id] = this.stacks.end[node];
    }
    return totals;
  }

  /** @param {number} id */
  callers(id) {
    const { function: functions, parent } = this.stacks;
    return this.onceEach((node) => (functions[node] === id ? functions[parent[node]] : 0));
  }

  /** @param {number} id */
  callees(id) {
    const { function: functions, parent } = this.stacks;
    return this.onceEach((node) => (functions[parent[node]] === id ? functions[node] : 0));
  }

  /**
   * The weight of the stacks that hold any marked function.
   * @param {Uint8Array} marks
   */
  weightWith(marks) {
    return this.onceEach((node) => marks[this.stacks.function[node]])[1] ?? 0;
  }

  /**
   * The symbols with the most self weight.
   * @param {number} most
   */
  hottest(most) {
    return nonZero(this.self)
      .filter((id) => !this.stacks.isInlined(id))
      .sort((a, b) => this.self[b] - this.self[a])
      .slice(0, most);
  }
}

/**
 * The indices that have a weight, but for 0, which stands for none.
 * @param {Float64Array} weights
 */
export function nonZero(weights) {
  const indices = [];
  for (let index = 1; index < weights.length; index++) if (weights[index] > 0) indices.push(index);
  return indices;
}
