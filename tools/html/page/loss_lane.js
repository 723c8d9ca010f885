// The timeline's marks for when data was lost.

import { themed } from './colours.js';
import { el, freshContext } from './dom.js';
import { counted } from './format.js';

/**
 * @param {import('./types.js').Loss[]} losses
 * @returns {import('./lane.js').Lane}
 */
function lossLane(losses) {
  const canvas = el('canvas', { 'aria-hidden': 'true' });
  const height = 22;
  let reach = 0;
  canvas.style.height = `${height}px`;
  return {
    element: el('div', { class: 'lane' }, el('div', { class: 'label' }, 'Lost data'), canvas),
    draw([from, to]) {
      const { context, width } = freshContext(canvas, height);
      reach = (5 * (to - from)) / width;
      context.fillStyle = themed('bad');
      for (const { time } of losses) context.fillRect(((time - from) / (to - from)) * (width - 3), 3, 3, height - 6);
    },
    describe(time) {
      const near = losses.filter((loss) => Math.abs(loss.time - time) <= reach);
      return [...new Set(near.map((loss) => loss.provider))].map((provider) => {
        const count = near.reduce((sum, loss) => sum + (loss.provider === provider ? loss.count : 0), 0);
        return [`${provider} lost ${counted(count, 'record')}`];
      });
    },
  };
}

/**
 * @param {import('./capture.js').Capture} capture
 * @returns {import('./lane.js').Group}
 */
export function lossGroup({ header: { losses } }) {
  const lanes = losses.length === 0 ? [] : [{ id: 'losses', text: 'Lost data', make: () => lossLane(losses) }];
  return { title: 'Losses', note: ['marked when they were noticed'], lanes, atFirst: 1 };
}
