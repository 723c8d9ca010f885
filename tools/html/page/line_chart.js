// Draws series with Chart.js. Times with no value are left empty, and gaps are hatched.

import { Chart, Filler, LinearScale, LineController, LineElement, PointElement } from 'chart.js';
import { lineColour, themed } from './colours.js';
import { quantity } from './format.js';
import { joined } from './series.js';

Chart.register(Filler, LinearScale, LineController, LineElement, PointElement);

/** The room for the axis. The style sheet's --axis is the same, so that all lanes line up. */
export const AXIS_WIDTH = 76;
export const PIXELS_PER_PART = 2;

/** @typedef {import('./types.js').Range} Range */
/** @typedef {{series: import('./series.js').Series, colour: number}} Line */

/**
 * The corners of a line of steps.
 * @param {Float64Array} values
 * @param {number} scale
 */
function corners(values, scale) {
  const points = [];
  for (let first = 0, end = 1; first < values.length; first = end++) {
    // Means of equal values can differ in their last bits.
    const y = Math.fround(values[first]);
    while (end < values.length && Object.is(Math.fround(values[end]), y)) end++;
    points.push(...[first, end].map((x) => ({ x, y: Number.isFinite(y) ? y * scale : NaN })));
  }
  return points;
}

/**
 * Turns bytes into KiB, MiB or the like, in which the axis then finds round numbers.
 * @param {import('chart.js').ChartDataset<'line'>[]} datasets
 */
function toBinaryUnit(datasets) {
  const points = datasets.flatMap(({ data }) => /** @type {{y: number}[]} */ (data));
  const most = points.reduce((largest, { y }) => Math.max(largest, Math.abs(y) || 0), 1);
  const unit = 1024 ** Math.floor(Math.log2(most) / 10);
  for (const point of points) point.y /= unit;
  return unit;
}

/**
 * @param {Chart} chart
 * @param {Range[]} gaps
 * @param {Range} view
 */
function hatch({ ctx: context, chartArea: area }, gaps, [from, to]) {
  const shown = gaps.filter(([start, end]) => end >= from && start <= to);
  if (shown.length === 0) return;
  /** @param {number} time */
  const x = (time) => area.left + Math.min(Math.max((time - from) / (to - from), 0), 1) * area.width;
  context.save();
  context.beginPath();
  for (const [left, right] of joined(shown.map(([start, end]) => [x(start), Math.max(x(end), x(start) + 2)]))) {
    context.rect(left, area.top, right - left, area.height);
  }
  context.clip();
  context.beginPath();
  for (let left = area.left - area.height; left < area.right; left += 6) {
    context.moveTo(left, area.bottom);
    context.lineTo(left + area.height, area.top);
  }
  context.strokeStyle = themed('hatch');
  context.lineWidth = 1;
  context.stroke();
  context.restore();
}

export class LineChart {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import('./counters.js').Counter} counter
   * @param {Line[]} lines
   */
  constructor(canvas, counter, lines) {
    this.counter = counter;
    this.lines = lines;
    /** @type {Range} */
    this.view = [0, 1];
    const gaps = lines.flatMap(({ series }) => series.gaps);
    this.chart = new Chart(canvas, {
      type: 'line',
      data: { datasets: /** @type {import('chart.js').ChartDataset<'line'>[]} */ ([]) },
      options: { responsive: false, maintainAspectRatio: false, animation: false, parsing: false, events: [] },
      plugins: [{ id: 'gaps', beforeDatasetsDraw: (chart) => hatch(chart, gaps, this.view) }],
    });
  }

  /**
   * @param {Line} line
   * @param {number} parts
   * @returns {import('chart.js').ChartDataset<'line'>[]}
   */
  datasets({ series, colour }, parts) {
    const { mean, low, high } = series.resample(this.view, parts);
    const { scale } = this.counter;
    const isAlone = this.lines.length === 1;
    const look = { pointRadius: 0, borderWidth: 0, backgroundColor: lineColour(colour, 0.14) };
    const line = {
      ...look,
      data: corners(mean, scale),
      borderWidth: 1.5,
      borderColor: lineColour(colour),
      fill: isAlone && 'start',
    };
    if (!isAlone || series.kind !== 'level') return [line];
    // A band shows the peaks that a mean would hide.
    return [line, { ...look, data: corners(low, scale) }, { ...look, data: corners(high, scale), fill: '-1' }];
  }

  /**
   * @param {Range} view
   * @param {number} width
   * @param {number} height
   */
  draw(view, width, height) {
    const {
      chart,
      counter: { units },
    } = this;
    const parts = Math.max(Math.round((width - AXIS_WIDTH) / PIXELS_PER_PART), 1);
    // Long units are in the lane's label, and would not fit here.
    const shortUnits = units.length <= 3 ? units : '';
    this.view = view;
    const datasets = this.lines.flatMap((line) => this.datasets(line, parts));
    chart.data.datasets = datasets;
    const unit = /^B(\/s)?$/.test(units) ? toBinaryUnit(datasets) : 1;
    chart.options.layout = { autoPadding: false, padding: { top: 8, bottom: 8 } };
    chart.options.scales = {
      x: { type: 'linear', display: false, min: 0, max: parts },
      y: {
        type: 'linear',
        beginAtZero: this.lines[0].series.kind !== 'level' || units === '%' || units === 'Hz',
        afterFit: (axis) => Object.assign(axis, { width: AXIS_WIDTH, paddingTop: 0, paddingBottom: 0 }),
        grid: { color: themed('line'), drawBorder: false, tickLength: 4 },
        ticks: {
          maxTicksLimit: 3,
          autoSkip: false,
          color: themed('muted'),
          font: { size: 10, family: 'system-ui, sans-serif' },
          callback: (value) => quantity(Number(value) * unit, shortUnits, 6),
        },
      },
    };
    if (chart.width !== width || chart.height !== height) chart.resize(width, height);
    chart.update();
  }
}
