// Says in the top bar what is selected, and lets it go.

import { button, byId, el, fill } from './dom.js';
import { duration, moment } from './format.js';

/**
 * @param {import('./capture.js').Capture} capture
 * @param {import('./state.js').State} state
 */
export function showSelection(capture, state) {
  /** @type {(text: string, change: Partial<import('./state.js').Choices>) => HTMLElement} */
  const chip = (text, change) =>
    button({ class: 'chip', 'aria-label': `Clear ${text}` }, () => state.set(change), el('span', {}, text), '×');
  /** @param {import('./types.js').Range} range */
  const rangeText = ([from, to]) =>
    `${moment(from, (to - from) / 100)} to ${moment(to, (to - from) / 100)} (${duration(to - from)})`;
  state.watch(['range', 'thread'], () => {
    const { range, thread } = state.now;
    fill(
      byId('selection'),
      range && chip(rangeText(range), { range: null }),
      thread !== null && chip(capture.threadName(thread), { thread: null }),
    );
  });
}
