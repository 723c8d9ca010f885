// The one tooltip. It is a live region, so a screen reader says it too.

import { byId, el, fill } from './dom.js';

/**
 * @param {number} x
 * @param {number} y
 * @param {string} title
 * @param {import('./dom.js').Child[][]} lines
 */
export function showTooltip(x, y, title, lines) {
  const tooltip = byId('tooltip');
  fill(tooltip, el('strong', {}, title), ...lines.map((line) => el('div', {}, ...line)));
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = x + width + 32 > innerWidth ? x - width - 14 : x + 14;
  const top = y + height + 24 > innerHeight ? y - height - 10 : y + 16;
  tooltip.style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
}

export function hideTooltip() {
  byId('tooltip').hidden = true;
}
