// A counter's values over time, for one instance or task, with the times for which nothing is known.

import { firstWhere } from './rows.js';

/** @typedef {import('./types.js').Range} Range */
/** @typedef {{time: Float64Array, value: Float32Array, low: Float32Array, high: Float32Array, gap: Int32Array}} Points */
/** @typedef {{from: number, to: number, value: number, low: number, high: number}} Step */

/** @param {Float64Array} times */
function usualInterval(times) {
  const intervals = times
    .subarray(1)
    .map((time, index) => time - times[index])
    .sort();
  return intervals[(intervals.length - 1) >> 1] ?? Infinity;
}

/**
 * The parts of a range that lie outside the holes.
 * @param {Range} range
 * @param {Range[]} holes in order, and apart
 */
function outside([from, to], holes) {
  /** @type {Range[]} */
  const parts = [];
  for (let at = firstWhere(holes.length, (hole) => holes[hole][1] > from); holes[at]?.[0] < to; at++) {
    if (holes[at][0] > from) parts.push([from, holes[at][0]]);
    from = holes[at][1];
  }
  if (from < to) parts.push([from, to]);
  return parts;
}

/** @param {Range[]} ranges */
export function joined(ranges) {
  /** @type {Range[]} */
  const result = [];
  for (const [from, to] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

/** A level holds until its next value. An increase becomes a rate over the time since the value before. */
export class Series {
  /**
   * @param {{name: string, instance: number, kind: string}} about
   * @param {Points} points a value of NaN is a gap; `gap` also marks values that were merged with one
   * @param {{extent: Range, holdsToEnd: boolean, silences: Range[], losses: number[], isPatchy: boolean}} context
   */
  constructor({ name, instance, kind }, points, { extent, holdsToEnd, silences, losses, isPatchy }) {
    this.name = name;
    this.instance = instance;
    this.kind = kind;
    /** @type {Step[]} */
    this.steps = [];
    const gaps = [...silences];
    const { time } = points;
    const usual = usualInterval(time);
    for (let index = 0; index < time.length; index++) {
      /** @type {Range} */
      const range = [time[index], time[index]];
      if (kind === 'increase') range[0] = time[index - 1] ?? Math.max(extent[0], time[0] - usual);
      if (kind === 'level') range[1] = time[index + 1] ?? Math.min(extent[1], holdsToEnd ? Infinity : range[0] + usual);
      if (points.gap[index]) gaps.push([...range]);
      const isLong = range[1] - range[0] > 2.5 * usual;
      if (isLong && (isPatchy || hasLoss(losses, range))) gaps.push(shorten(range, kind, usual));
      if (Number.isFinite(points.value[index])) this.add(range, points, index, silences);
    }
    this.gaps = joined(gaps);
  }

  /**
   * @param {Range} range
   * @param {Points} points
   * @param {number} index
   * @param {Range[]} silences
   */
  add(range, points, index, silences) {
    const parts = outside(range, silences);
    const length = parts.reduce((sum, [from, to]) => sum + to - from, 0);
    // With no length, an increase stays an amount, which `resample` adds to its part.
    if (length === 0 && this.kind !== 'level') parts.push([range[1], range[1]]);
    const value = points.value[index] * (this.kind === 'level' || length === 0 ? 1 : 1e9 / length);
    for (const [from, to] of parts)
      this.steps.push({ from, to, value, low: points.low[index], high: points.high[index] });
  }

  /**
   * The mean, and for a level the extremes, in each of `count` equal parts of a range. NaN where nothing is known.
   * @param {Range} range
   * @param {number} count
   */
  resample([from, to], count) {
    const width = (to - from) / count;
    const sum = new Float64Array(count);
    const known = new Float64Array(count).fill(this.kind === 'event' ? width : 0);
    const low = new Float64Array(count).fill(Infinity);
    const high = new Float64Array(count).fill(-Infinity);
    const { steps } = this;
    for (let at = firstWhere(steps.length, (step) => steps[step].to >= from); steps[at]?.from < to; at++) {
      const step = steps[at];
      const first = Math.max(0, Math.floor((step.from - from) / width));
      if (step.from === step.to) sum[first] += step.value * 1e9;
      for (let part = first; part < count && from + part * width < step.to; part++) {
        const overlap = Math.min(step.to, from + (part + 1) * width) - Math.max(step.from, from + part * width);
        if (overlap <= 0) continue;
        sum[part] += step.value * overlap;
        known[part] += overlap;
        low[part] = Math.min(low[part], step.low);
        high[part] = Math.max(high[part], step.high);
      }
    }
    return { mean: sum.map((value, part) => (known[part] > 0 ? value / known[part] : NaN)), low, high };
  }
}

/**
 * @param {number[]} losses in order
 * @param {Range} range
 */
function hasLoss(losses, [from, to]) {
  // The writer notices a loss when it next drains the provider's buffer.
  const noticedWithin = 250e6;
  return losses[firstWhere(losses.length, (index) => losses[index] >= from)] <= to + noticedWithin;
}

/**
 * Cuts a value's range down to its usual length, and returns the rest.
 * @param {Range} range
 * @param {string} kind
 * @param {number} usual
 * @returns {Range}
 */
function shorten(range, kind, usual) {
  const [from, to] = range;
  if (kind === 'level') range[1] = from + usual;
  else range[0] = to - usual;
  return kind === 'level' ? [range[1], to] : [from, range[0]];
}
