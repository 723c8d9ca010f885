// The timeline's groups of spans, with a lane for each queue.

import { barLane } from './bar_lane.js';
import { fillColour, givenColour, inkOn } from './colours.js';
import { el, swatch } from './dom.js';
import { duration } from './format.js';
import { markerLanes } from './marker_lanes.js';
import { rowsBy } from './rows.js';

const DEEPEST = 48;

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

/** @param {import('./types.js').Header['jobs'][number] | undefined} job */
function jobText(job) {
  return job && `; job ${job.id}${job.after.length > 0 ? `, after ${job.after.join(', ')}` : ''}`;
}

/**
 * What programs said of themselves, and then all other spans.
 * @param {import('./capture.js').Capture} capture
 * @returns {import('./lane.js').Group[]}
 */
export function spanGroups(capture) {
  const { spans: rows, header } = capture;
  const colour = (/** @type {number} */ row) => givenColour(rows.line[row]) ?? fillColour(rows.what[row]);
  /** @type {(members: number[]) => import('./bar_lane.js').Bars} */
  const level = (members) => ({
    rows,
    members,
    key: rows.what,
    height: 17,
    least: 8,
    colour,
    ink: (row) => inkOn(rows.line[row]),
    label: (row) => header.span_names[rows.what[row]],
    describe: (row) => [
      swatch(colour(row)),
      `${header.span_names[rows.what[row]]}: ${duration(rows.weight[row])}`,
      jobText(header.jobs[rows.thread[row] - 1]),
      rows.slot > 0 && ` with those that began within ${duration(rows.slot)}`,
    ],
  });
  const lanes = [...rowsBy(rows.place)].map(([track, members]) => {
    const { provider, name } = header.tracks[track];
    const isAnnotated = provider === 'annotate';
    const text = provider && !isAnnotated ? `${provider}: ${name}` : name;
    const label = () => el('div', { class: 'label', title: text }, el('span', {}, text));
    return {
      id: `track ${track}`,
      text,
      isAnnotated,
      make: () => barLane(label(), levelsOf(rows, members).map(level)),
    };
  });
  lanes.sort((a, b) => a.text.localeCompare(b.text));
  return [
    {
      title: 'Annotations',
      lanes: [...markerLanes(capture), ...lanes.filter((lane) => lane.isAnnotated)],
      atFirst: 12,
    },
    { title: 'Spans', lanes: lanes.filter((lane) => !lane.isAnnotated), atFirst: 8 },
  ];
}
