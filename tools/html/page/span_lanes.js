// The timeline's group of spans, with a lane for each queue.

import { barLane } from './bar_lane.js';
import { fillColour } from './colours.js';
import { el, swatch } from './dom.js';
import { duration } from './format.js';
import { rowsBy } from './rows.js';

const DEEPEST = 8;

/**
 * Puts each span on the first level that is free, so nested spans hang below their parents.
 * @param {import('./rows.js').Rows} spans
 * @param {number[]} members
 */
function levelsOf({ start, length }, members) {
  /** @type {{members: number[], end: number}[]} */
  const levels = [];
  for (const row of [...members].sort((a, b) => start[a] - start[b] || length[b] - length[a])) {
    let level = levels.find(({ end }) => end <= start[row]) ?? levels[DEEPEST - 1];
    if (!level) levels.push((level = { members: [], end: -Infinity }));
    level.members.push(row);
    level.end = Math.max(level.end, start[row] + length[row]);
  }
  return levels.map((level) => level.members);
}

/**
 * @param {import('./capture.js').Capture} capture
 * @returns {import('./lane.js').Group}
 */
export function spanGroup(capture) {
  const { spans: rows, header } = capture;
  /** @type {(members: number[]) => import('./bar_lane.js').Bars} */
  const level = (members) => ({
    rows,
    members,
    key: rows.what,
    height: 17,
    colour: (row) => fillColour(rows.what[row]),
    label: (row) => header.span_names[rows.what[row]],
    describe: (row) => [
      swatch(fillColour(rows.what[row])),
      `${header.span_names[rows.what[row]]}: ${duration(rows.weight[row])}`,
      rows.slot > 0 && ` with those that began within ${duration(rows.slot)}`,
    ],
  });
  const lanes = [...rowsBy(rows.place)].map(([track, members]) => {
    const { provider, name } = header.tracks[track];
    const text = provider ? `${provider}: ${name}` : name;
    const label = () => el('div', { class: 'label', title: text }, el('span', {}, text));
    return { id: `track ${track}`, text, make: () => barLane(label(), levelsOf(rows, members).map(level)) };
  });
  return { title: 'Spans', lanes: lanes.sort((a, b) => a.text.localeCompare(b.text)), atFirst: 8 };
}
