// The timeline's groups of counters: CPU frequency, and then each provider's.

import { lineColour } from './colours.js';
import { el, swatch } from './dom.js';
import { quantity, whole } from './format.js';
import { AXIS_WIDTH, LineChart, PIXELS_PER_PART } from './line_chart.js';

/** @typedef {import('./counters.js').Counter} Counter */

const LINES_IN_A_LANE = 8;

/**
 * @param {Counter} counter
 * @param {number} first the first of its series in this lane
 * @returns {import('./lane.js').Lane}
 */
function counterLane(counter, first) {
  const lines = counter
    .series()
    .slice(first, first + LINES_IN_A_LANE)
    .map((series, colour) => ({ series, colour }));
  const legend = lines.map(
    ({ series, colour }) => series.name && el('span', { title: series.name }, swatch(lineColour(colour)), series.name),
  );
  const canvas = el('canvas', { role: 'img', 'aria-label': `Chart of ${counter.label}` });
  const plot = el('div', { class: 'plot' }, canvas);
  const label = el(
    'div',
    { class: 'label', title: `${counter.label} (${counter.id})` },
    el('span', {}, counter.label),
    el(
      'small',
      {},
      counter.units && el('span', {}, counter.units),
      ...legend,
      counter.leftOut > 0 && el('span', {}, `${whole(counter.leftOut)} more left out`),
    ),
  );
  /** @type {LineChart | undefined} */
  let chart;
  return {
    element: el('div', { class: 'lane counter' }, label, plot),
    draw(view) {
      chart ??= new LineChart(canvas, counter, lines);
      chart.draw(view, plot.clientWidth, plot.clientHeight);
    },
    describe(time) {
      const [from, to] = chart?.view ?? [0, 1];
      const reach = (PIXELS_PER_PART * (to - from)) / (plot.clientWidth - AXIS_WIDTH) / 2;
      return lines.map(({ series, colour }) => {
        const [value] = series.resample([time - reach, time + reach], 1).mean;
        return [
          swatch(lineColour(colour)),
          `${series.name || counter.label}: ${quantity(value * counter.scale, counter.units)}`,
        ];
      });
    },
  };
}

/**
 * @param {string} title
 * @param {Counter[]} counters
 * @returns {import('./lane.js').Group}
 */
function group(title, counters) {
  const lanes = counters.flatMap((counter) =>
    Array.from({ length: Math.ceil(counter.seriesCount / LINES_IN_A_LANE) }, (_, index) => ({
      id: counter.id,
      text: `${counter.label} ${counter.id}`,
      make: () => counterLane(counter, index * LINES_IN_A_LANE),
    })),
  );
  return { title, lanes, atFirst: 12 };
}

/** @param {Counter[]} counters */
export function frequencyGroup(counters) {
  return group(
    'Frequency',
    counters.filter((counter) => counter.isCpuFrequency),
  );
}

/** @param {Counter[]} counters */
export function providerGroups(counters) {
  const others = counters.filter((counter) => !counter.isCpuFrequency);
  return [...new Set(others.map((counter) => counter.provider))].sort().map((provider) =>
    group(
      provider || 'Counters',
      others.filter((counter) => counter.provider === provider),
    ),
  );
}
