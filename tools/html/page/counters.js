// The capture's counters, each with its labels and its series.

import { joined, Series } from './series.js';

/**
 * @typedef {object} Counter
 * @property {string} id
 * @property {string} label
 * @property {string} provider
 * @property {string} units of what is charted: a rate, unless it is a level
 * @property {number} scale turns a series' values into those units
 * @property {boolean} isCpuFrequency
 * @property {number} leftOut
 * @property {number} seriesCount
 * @property {() => Series[]} series made on first use
 */

/**
 * @param {string} kind
 * @param {string} units
 */
function chartedUnits(kind, units) {
  if (kind === 'level') return { units, scale: 1 };
  return units === 's' ? { units: '%', scale: 100 } : { units: `${units}/s`, scale: 1 };
}

/** @param {import('./unpack.js').Packed} packed */
export function readCounters(packed) {
  const { header } = packed;
  const { extent, report } = header;
  const time = packed.numbers('point.time', Float64Array);
  const [value, below, above] = ['value', 'below', 'above'].map((name) => packed.floats(`point.${name}`));
  const gap = packed.ids('point.gap');

  /** @type {(from: number, to: number) => import('./series.js').Points} */
  const pointsIn = (from, to) => {
    let now = extent[0];
    const values = value.subarray(from, to);
    return {
      time: time.subarray(from, to).map((step) => (now += step)),
      value: values,
      low: values.map((mean, index) => mean - below[from + index]),
      high: values.map((mean, index) => mean + above[from + index]),
      gap: gap.subarray(from, to),
    };
  };

  let next = 0;
  return header.counters.map(
    /** @returns {Counter} */ ({ name: id, kind, series, left_out: leftOut }) => {
      const { provider, title, label, units } = report.counters[id];
      const firsts = series.map(({ points }) => (next += points) - points);
      /** @type {Series[] | undefined} */
      let made;
      const make = () =>
        series.map(
          (one, index) =>
            new Series({ ...one, kind }, pointsIn(firsts[index], firsts[index] + one.points), {
              extent,
              isPatchy: header.is_patchy,
              holdsToEnd: !one.of_task && report.providers[provider]?.state !== 'failed',
              silences: joined(
                header.silences
                  .filter((silence) => silence.provider === provider && [-1, one.instance].includes(silence.instance))
                  .map((silence) => [silence.from, silence.to]),
              ),
              losses: header.losses.filter((loss) => loss.provider === provider).map((loss) => loss.time),
            }),
        );
      return {
        id,
        label: [title, label].filter(Boolean).join(': ') || id,
        provider,
        ...chartedUnits(kind, units),
        isCpuFrequency: units === 'Hz' && title === 'Clock' && /(_freq|_cpu_frequency)$/.test(id),
        leftOut,
        seriesCount: series.length,
        series: () => (made ??= make()),
      };
    },
  );
}
