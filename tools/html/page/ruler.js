// The timeline's time axis.

import { themed } from './colours.js';
import { freshContext } from './dom.js';
import { moment } from './format.js';

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import('./types.js').Range} view
 */
export function drawRuler(canvas, [from, to]) {
  const height = 26;
  const { context, width } = freshContext(canvas, height);
  const least = Math.max(((to - from) * 100) / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  context.fillStyle = themed('muted');
  for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
    const x = Math.round(((tick * step - from) / (to - from)) * width);
    const label = moment(tick * step, step);
    context.fillRect(x, height - 8, 1, 8);
    if (x + 4 + context.measureText(label).width <= width) context.fillText(label, x + 4, height / 2);
  }
}
