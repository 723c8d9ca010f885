// A lane of stretches of time: what ran on a core, a thread's runs and waits, or spans.

import { INK, themed } from './colours.js';
import { drawFitted, el, freshContext } from './dom.js';
import { occupancy } from './occupancy.js';

/**
 * @typedef {object} Look
 * @property {number} height
 * @property {number} [least] the height of a bar that fills next to nothing of its pixel
 * @property {(row: number) => string} colour
 * @property {(row: number) => string} [label]
 * @property {(row: number) => string} [ink] of the label
 * @property {(row: number) => import('./dom.js').Child[]} describe
 * @property {(row: number) => boolean} [isFaded]
 */

/** @typedef {import('./occupancy.js').Strip & Look} Bars */

/**
 * @param {Bars} bars
 * @param {number} row
 */
function inkOf(bars, row) {
  return bars.isFaded?.(row) ? themed('muted') : (bars.ink?.(row) ?? INK);
}

/**
 * Neighbouring pixels of one key make one bar, which is as high as each pixel is full.
 * @param {CanvasRenderingContext2D} context
 * @param {Bars} bars
 * @param {ReturnType<typeof occupancy>} pixels
 * @param {{top: number, isWide: (row: number) => boolean}} layout
 */
function paint(context, bars, { fill, owner }, { top, isWide }) {
  const { key, height, least = 2 } = bars;
  for (let left = 0, right = 1; left < owner.length; left = right++) {
    const row = owner[left];
    if (row < 0) continue;
    const isSameBar = (/** @type {number} */ other) =>
      other === row || (other >= 0 && key[other] === key[row] && !isWide(other) && !isWide(row));
    while (right < owner.length && isSameBar(owner[right])) right++;
    context.globalAlpha = bars.isFaded?.(row) ? 0.22 : 1;
    context.fillStyle = bars.colour(row);
    let filled = 0;
    for (let x = left; x < right - Number(isWide(row) && right - left > 3); x++) {
      const level = isWide(row) ? height : Math.max(Math.min(fill[x] * 1.05, 1) * height, least);
      context.fillRect(x, top + height - level, 1, level);
      filled += level / height;
    }
    if (!bars.label || filled < 0.85 * (right - left)) continue;
    context.globalAlpha = 1;
    context.fillStyle = inkOf(bars, row);
    drawFitted(context, bars.label(row), left + 4, top + height / 2 + 0.5, right - left - 8);
  }
}

/**
 * @param {HTMLElement} label
 * @param {Bars[]} strips from the top down
 * @returns {import('./lane.js').Lane & {rowAt: (strip: number, time: number) => number}}
 */
export function barLane(label, strips) {
  const margin = 3;
  const height = strips.reduce((sum, strip) => sum + strip.height + 1, 2 * margin - 1);
  const canvas = el('canvas', { 'aria-hidden': 'true' });
  canvas.style.height = `${height}px`;
  /** @type {Int32Array[]} */
  let owners = [];
  let shown = [0, 1];

  /** @type {(strip: number, time: number) => number} */
  const rowAt = (strip, time) => {
    const pixels = owners[strip] ?? [];
    return pixels[Math.floor(((time - shown[0]) / (shown[1] - shown[0])) * pixels.length)] ?? -1;
  };
  return {
    element: el('div', { class: 'lane' }, label, canvas),
    rowAt,
    draw(view) {
      const { context, width } = freshContext(canvas, height);
      let top = margin;
      shown = view;
      owners = strips.map((bars) => {
        const pixels = occupancy(bars, view, width);
        const wide = Math.max((4 * (view[1] - view[0])) / width, 4 * bars.rows.slot);
        paint(context, bars, pixels, { top, isWide: (row) => bars.rows.length[row] > wide });
        top += bars.height + 1;
        return pixels.owner;
      });
    },
    describe: (time) =>
      strips.flatMap((bars, strip) => (rowAt(strip, time) < 0 ? [] : [bars.describe(rowAt(strip, time))])),
  };
}
