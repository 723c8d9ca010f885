// Looks for signs that heat slowed the machine. A high temperature alone is not one, nor is a low frequency.

import { quantity } from './format.js';
import { occupancy } from './occupancy.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {{text: string, isCertain: boolean, range: import('./types.js').Range, counter: string}} Throttling */

const PARTS = 400;
const HOT_CELSIUS = 70;
const SLOWED = 0.85;
const BUSY = 0.8;
const SHORTEST = PARTS / 50;

/** Fans are cooling devices too, but slow nothing. */
const SLOWING_DEVICE = /^hwmon_cooling_(?!.*fan).*(cpufreq|devfreq|processor|powerclamp|idle|gpu|tcc)/i;

/**
 * @param {Capture} capture
 * @param {number[]} parts in order
 * @returns {import('./types.js').Range}
 */
function rangeOf({ extent: [from, to] }, parts) {
  return [from + ((to - from) * parts[0]) / PARTS, from + ((to - from) * (parts[parts.length - 1] + 1)) / PARTS];
}

/**
 * @param {Capture} capture
 * @returns {Throttling | undefined}
 */
function coolingDevice(capture) {
  for (const counter of capture.counters.filter(({ id }) => SLOWING_DEVICE.test(id))) {
    for (const series of counter.series()) {
      const { high } = series.resample(capture.extent, PARTS);
      const active = [...high.keys()].filter((part) => high[part] > 0);
      if (active.length === 0) continue;
      const text =
        `The kernel's cooling device ${counter.id.replace('hwmon_cooling_', '')} held the machine back for ` +
        `${Math.ceil((100 * active.length) / PARTS)}% of the capture, up to state ${Math.max(...high)}.`;
      return { text, isCertain: true, range: rangeOf(capture, active), counter: counter.id };
    }
  }
  return undefined;
}

/**
 * The highest temperature in each part. Sensors of other things than processors are left out where names tell.
 * @param {Capture} capture
 */
function temperatures(capture) {
  const hottest = new Float64Array(PARTS);
  const sensors = capture.counters.filter(({ id, units }) => units === '°C' && !/nvme|drivetemp|batt|wifi/i.test(id));
  for (const series of sensors.flatMap((counter) => counter.series())) {
    series
      .resample(capture.extent, PARTS)
      .high.forEach((value, part) => (hottest[part] = Math.max(hottest[part], value)));
  }
  return hottest;
}

/**
 * @param {Capture} capture
 * @returns {Throttling | undefined}
 */
function slowWhileHotAndBusy(capture) {
  const heat = temperatures(capture);
  if (Math.max(...heat) < HOT_CELSIUS) return undefined;
  const { runs: rows, extent } = capture;
  for (const counter of capture.counters.filter(({ isCpuFrequency }) => isCpuFrequency)) {
    for (const series of counter.series()) {
      const members = capture.runsByCpu.get(series.instance) ?? [];
      const busy = occupancy({ rows, members, key: rows.thread }, extent, PARTS).fill;
      const { mean } = series.resample(extent, PARTS);
      let fastest = 0;
      const peak = mean.map((hertz) => (fastest = Math.max(fastest, hertz || 0)));
      const slow = [...mean.keys()].filter(
        (part) => heat[part] >= HOT_CELSIUS && busy[part] >= BUSY && mean[part] < SLOWED * peak[part],
      );
      if (slow.length < SHORTEST) continue;
      const text =
        `CPU ${series.instance} fell from ${quantity(peak[slow[0]], 'Hz')} to ` +
        `${quantity(Math.min(...slow.map((part) => mean[part])), 'Hz')} while it was busy, at up to ` +
        `${quantity(Math.max(...slow.map((part) => heat[part])), '°C', 3)}.`;
      return { text, isCertain: false, range: rangeOf(capture, slow), counter: counter.id };
    }
  }
  return undefined;
}

/** @param {Capture} capture */
export function findThrottling(capture) {
  return coolingDevice(capture) ?? slowWhileHotAndBusy(capture);
}
