// Where the time went, as one bar on the CPU and one off it.

import { WAIT_REASONS } from './capture.js';
import { frameColour, WAIT_COLOURS } from './colours.js';
import { el, swatch } from './dom.js';
import { duration, percent } from './format.js';

/** @typedef {{name: string, weight: number, colour: string}} Part */

/**
 * @param {string} title
 * @param {Part[]} all
 */
function splitBar(title, all) {
  const parts = all.filter(({ weight }) => weight > 0);
  const sum = parts.reduce((total, { weight }) => total + weight, 0);
  const pieces = parts.map(({ weight, colour }) => {
    const piece = el('i');
    Object.assign(piece.style, { flexGrow: weight / sum, background: colour });
    return piece;
  });
  const legend = parts.map(({ name, weight, colour }) =>
    el('span', {}, swatch(colour), `${name} ${percent(weight / sum)}`),
  );
  return (
    sum > 0 && el('div', { class: 'split' }, el('p', {}, el('strong', {}, title), ...legend), el('div', {}, ...pieces))
  );
}

/**
 * @param {import('./capture.js').Capture} capture
 * @param {import('./profile.js').Profile} profile of all samples
 */
export function timeSplit({ stacks, threads, report: { off_cpu: offCpu } }, profile) {
  const idle = threads.reduce((sum, { tid }, thread) => sum + (tid === 0 ? profile.threads[thread] : 0), 0);
  const kernel = profile.self.reduce(
    (sum, own, id) => sum + (stacks.isInKernel(id) && !stacks.isInlined(id) ? own : 0),
    0,
  );
  const busyKernel = Math.max(kernel - idle, 0);
  return [
    splitBar('On CPU', [
      { name: 'user space', weight: profile.sum - idle - busyKernel, colour: frameColour('', 'on') },
      { name: 'kernel', weight: busyKernel, colour: frameColour('', 'kernel') },
      { name: 'idle', weight: idle, colour: 'var(--frame)' },
    ]),
    offCpu &&
      splitBar(
        `Off CPU, ${duration(offCpu.total_ns)} over all threads`,
        WAIT_REASONS.map((name, index) => ({ name, weight: offCpu.by_reason[name], colour: WAIT_COLOURS[index] })),
      ),
  ];
}
