// The report's other tables, which are of the whole capture.

import { byId, el } from './dom.js';
import { duration, moment, quantity } from './format.js';
import { addImageCard } from './image_card.js';
import { shareBar, Table } from './table.js';

/** @typedef {import('./types.js').Report} Report */

/**
 * @template Row
 * @param {string} id
 * @param {string} title
 * @param {Row[]} rows
 * @param {import('./table.js').Column<Row>[]} columns
 */
function addCard(id, title, rows, columns) {
  if (rows.length === 0) return;
  const card = el('section', { id, class: 'card', tabindex: '-1' }, el('h3', {}, title));
  byId('detail-cards').append(card);
  new Table(card, columns).show(rows);
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @returns {import('./table.js').Column<Row>}
 */
function timeColumn(title, value) {
  return { title, style: 'number', value, cell: (row) => duration(value(row)) };
}

/** @type {import('./table.js').Column<import('./types.js').Durations>[]} */
const DURATIONS = [
  { title: 'Count', style: 'number', value: (row) => row.count },
  timeColumn('Total', (row) => row.total_ns),
  timeColumn('Mean', (row) => row.total_ns / row.count),
  timeColumn('Longest', (row) => row.max_ns),
];

/** @param {Report} report */
function addDurations(report) {
  addCard('spans', 'Spans', report.spans, [
    { title: 'Name', value: (span) => span.name },
    { title: 'Queue', style: 'minor', value: (span) => span.queue },
    ...DURATIONS,
    timeColumn('Median', (span) => span.p50_ns),
    timeColumn('95%', (span) => span.p95_ns),
    timeColumn('99%', (span) => span.p99_ns),
  ]);
  addCard('run-queue', 'Waits for a CPU', report.run_queue, [
    { title: 'Thread', value: (row) => `${row.name} (${row.tid})` },
    ...DURATIONS,
  ]);
  addCard('interrupts', 'Interrupts', report.interrupts, [
    { title: 'Name', value: (row) => `${row.kind} ${row.name}` },
    ...DURATIONS,
  ]);
  addCard('syscalls', 'System calls', report.syscalls, [
    { title: 'Name', value: (row) => row.name },
    { title: 'Errors', style: 'number', value: (row) => row.errors },
    ...DURATIONS,
  ]);
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @returns {import('./table.js').Column<Row>}
 */
function momentColumn(title, value) {
  return { title, style: 'number', value, cell: (row) => moment(value(row)) };
}

/** @param {import('./capture.js').Capture} capture */
function addAnnotations({ report, header, spans }) {
  addCard('markers', 'Markers', report.markers, [
    { title: 'Text', value: (marker) => marker.text || '(no text)' },
    { title: 'Count', style: 'number', value: (marker) => marker.count },
    momentColumn('First', (marker) => marker.first_ns),
    momentColumn('Last', (marker) => marker.last_ns),
  ]);
  addImageCard(header.images);
  const job = (/** @type {number} */ row) => header.jobs[spans.thread[row] - 1];
  addCard('jobs', 'Jobs', [...spans.thread.keys()].filter(job), [
    { title: 'Name', value: (row) => header.span_names[spans.what[row]] },
    { title: 'Track', value: (row) => header.tracks[spans.place[row]].name },
    momentColumn('Start', (row) => spans.start[row]),
    timeColumn('Time', (row) => spans.weight[row]),
    { title: 'Job', style: 'number', value: (row) => job(row).id, cell: (row) => String(job(row).id) },
    { title: 'After', style: 'minor', value: (row) => job(row).after.join(', ') },
  ]);
}

/** @param {Report} report */
function addFrequencies(report) {
  const rows = report.frequencies.flatMap(({ cluster, times }) => {
    const sum = times.reduce((total, { time_ns: time }) => total + time, 0);
    return times.map(({ hz, time_ns: time }) => ({ cluster, hz, time, share: time / sum }));
  });
  addCard('frequencies', 'Time at each frequency', rows, [
    { title: 'Cluster', value: (row) => row.cluster },
    { title: 'Frequency', style: 'number', value: (row) => row.hz, cell: (row) => quantity(row.hz, 'Hz') },
    timeColumn('Time', (row) => row.time),
    { title: 'Share', style: 'share', value: (row) => row.share, cell: (row) => shareBar(row.share) },
  ]);
}

/** @param {Report} report */
function addCounters(report) {
  const counters = Object.entries(report.counters).map(([id, figures]) => ({ id, ...figures }));
  /** @typedef {typeof counters[number]} Row */
  /** @type {(title: string, raw: (row: Row) => number) => import('./table.js').Column<Row>} */
  const scaled = (title, raw) => ({
    title,
    style: 'number',
    value: (row) => raw(row) * row.multiplier,
    cell: (row) => (row.values > 0 && !Number.isNaN(raw(row)) ? quantity(raw(row) * row.multiplier, row.units) : ''),
  });
  addCard(
    'counters',
    'Counters',
    counters.sort((a, b) => Math.sign(b.values) - Math.sign(a.values)),
    [
      { title: 'Counter', value: (row) => row.id },
      { title: 'Provider', style: 'minor', value: (row) => row.provider },
      { title: 'Values', style: 'number', value: (row) => row.values },
      { title: 'Gaps', style: 'number', value: (row) => row.gaps },
      scaled('Least', (row) => row.min),
      scaled('Mean', (row) => row.overall ?? row.sum / row.values),
      scaled('Most', (row) => row.max),
      scaled('Sum', (row) => (row.overall === undefined && ['delta', 'incident'].includes(row.class) ? row.sum : NaN)),
    ],
  );
}

/** @param {import('./capture.js').Capture} capture */
export function showDetails(capture) {
  const { report, header } = capture;
  addCounters(report);
  addFrequencies(report);
  addDurations(report);
  addAnnotations(capture);
  addCard(
    'events',
    'Kernel events',
    Object.entries(report.events).sort((a, b) => b[1] - a[1]),
    [
      { title: 'Event', value: ([name]) => name },
      { title: 'Hits', style: 'number', value: ([, hits]) => hits },
    ],
  );
  const providers = Object.entries(report.providers);
  // gatord names no providers, and its losses are perf's.
  if (providers.length === 0 && report.lost > 0)
    providers.push(['perf', { state: 'ok', reason: '', lost: report.lost }]);
  addCard('providers', 'Providers', providers, [
    { title: 'Provider', style: 'minor', value: ([name]) => name },
    { title: 'State', style: 'minor', value: ([, { state }]) => state },
    { title: 'Lost', style: 'number', value: ([, { lost }]) => lost },
    {
      title: 'Reason',
      style: 'prose',
      value: ([, { reason, outages = [] }]) => reason || outages.map(({ cause }) => cause).join('; '),
    },
  ]);
  addCard(
    'messages',
    'Warnings and notes',
    [
      ...report.warnings.map((text) => ['report', text]),
      ...header.simplified.map((text) => ['this page', text]),
      ...report.notes.map(({ provider, text }) => [provider ?? 'recording', text]),
      ...Object.entries(report.refused).map(([counter, reason]) => ['recording', `${counter} was refused: ${reason}`]),
    ],
    [
      { title: 'From', style: 'minor', value: ([from]) => from },
      { title: 'Message', style: 'prose', value: ([, text]) => text },
    ],
  );
  byId('simplified').hidden = header.simplified.length === 0;
}
