// The top of the page: what ran where, the findings, and the hottest functions. No selection changes it.

import { byId, el, fill } from './dom.js';
import { blindSpots, findings } from './findings.js';
import { duration, whole } from './format.js';
import { functionName } from './function_tables.js';
import { shareBar, Table } from './table.js';
import { timeSplit } from './time_split.js';

/** @typedef {import('./findings.js').Evidence} Evidence */

/** @param {import('./capture.js').Capture} capture */
function showFacts({ header, report, threads, counters, extent, runsByCpu }) {
  const title = report.command.length > 0 ? report.command.join(' ') : header.title;
  document.title = `${header.title} · gharial`;
  byId('capture-name').textContent = header.title;
  fill(
    byId('headline'),
    el('h1', { title }, title),
    el('p', {}, report.uname),
    header.filter && el('p', { class: 'filter' }, `Only ${header.filter}`),
  );
  const facts = [
    ['Duration', duration(extent[1] - extent[0])],
    ['Samples', whole(report.samples), report.sampled_events.join(', ')],
    ['Threads', whole(threads.length)],
    ['CPUs used', whole(runsByCpu.size)],
    ['Counters', whole(counters.length)],
    ['Lost', whole(report.lost)],
  ];
  fill(
    byId('facts'),
    ...facts.map((fact) => el('div', { title: fact[2] ?? '' }, el('dt', {}, fact[0]), el('dd', {}, fact[1]))),
  );
}

/**
 * @param {import('./findings.js').Finding} finding
 * @param {(evidence: Evidence) => void} follow
 */
function findingElement({ kind, level, title, text, evidence }, follow) {
  const link = el('a', { href: `#${evidence.section}` }, evidence.label);
  link.addEventListener('click', (event) => {
    event.preventDefault();
    follow(evidence);
  });
  return el('li', { class: level, 'data-kind': kind }, el('strong', {}, title), el('p', {}, text, ' ', link));
}

/**
 * @param {import('./capture.js').Capture} capture
 * @param {import('./profile.js').Profile} everything all samples
 * @param {import('./profile.js').Profile} profile those that are not idle
 * @param {(evidence: Evidence) => void} follow
 */
export function showSummary(capture, everything, profile, follow) {
  showFacts(capture);
  const found = findings(capture, profile).map((finding) => findingElement(finding, follow));
  const unseen = blindSpots(capture).join(' or ');
  const calm = el(
    'li',
    { class: 'calm' },
    el('strong', {}, 'Nothing stands out'),
    el('p', {}, 'The capture is whole, and lost nothing.', unseen && ` It has no record of ${unseen}.`),
  );
  fill(byId('findings'), ...(found.length > 0 ? found : [calm]));

  fill(byId('split'), ...timeSplit(capture, everything));

  const { stacks } = capture;
  /** @type {import('./table.js').Column<number>[]} */
  const columns = [
    { title: 'Function', value: (id) => stacks.names[id], cell: (id) => functionName(stacks, id) },
    { title: 'Binary', style: 'minor', value: (id) => stacks.binaryOf(id), cell: (id) => stacks.fileNameOf(id) },
    {
      title: 'Self',
      style: 'share',
      value: (id) => profile.self[id],
      cell: (id) => shareBar(profile.self[id] / profile.sum),
    },
  ];
  new Table(byId('hottest'), columns, {
    sortBy: 2,
    empty: everything.sum > 0 ? 'Every sample is idle.' : 'The capture has no samples.',
    choose: (focus) => follow({ section: 'function-tables', label: '', choices: { mode: 'on', focus } }),
  }).show(profile.hottest(6));
}
