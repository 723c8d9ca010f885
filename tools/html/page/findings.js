// What the data says about why the run was slow, or why its figures may mislead. docs/html.md gives each rule.

import { WAIT_REASONS } from './capture.js';
import { counted, duration, moment, percent, whole } from './format.js';
import { nonZero } from './profile.js';
import { findThrottling } from './thermal.js';

/** @typedef {import('./capture.js').Capture} Capture */

/**
 * @typedef {object} Evidence
 * @property {string} section the id to go to
 * @property {string} label
 * @property {string} [lane] of the timeline
 * @property {Partial<import('./state.js').Choices>} [choices]
 */

/** @typedef {{kind: string, level: 'slow' | 'data', title: string, text: string, evidence: Evidence}} Finding */
/** @typedef {(capture: Capture, profile: import('./profile.js').Profile) => Finding[]} Rule */

const LONG_WAIT_NS = 20e6;
const NOTABLE_SHARE = 0.05;
const LARGE_SHARE = 0.2;

/** @type {Rule} */
function throttling(capture) {
  const found = findThrottling(capture);
  return !found
    ? []
    : [
        {
          kind: 'thermal',
          level: 'slow',
          title: found.isCertain ? 'Thermal throttling' : 'Likely thermal throttling',
          text: found.text,
          evidence: { section: 'timeline', label: 'Show when', lane: found.counter, choices: { range: found.range } },
        },
      ];
}

/**
 * The longest wait for a CPU: from the scheduler's events, or else among the preemptions of an off-CPU profile.
 * @param {Capture} capture
 */
function longestWait({ report, threads, waits }) {
  const queued = report.run_queue.map(({ tid, name, max_ns: length, max_at_ns: start }) => ({
    tid,
    name,
    length,
    start,
  }));
  let [longest = { tid: 0, name: '', length: 0, start: 0 }] = queued.sort((a, b) => b.length - a.length);
  for (let row = 0; queued.length === 0 && row < waits.count; row++) {
    // A merged row may be many short waits, which together last no longer than its slot.
    const length = waits.weight[row] - waits.slot;
    if (WAIT_REASONS[waits.place[row]] === 'preempted' && length > longest.length) {
      longest = { ...threads[waits.thread[row]], length, start: waits.start[row] };
    }
  }
  return longest;
}

/** @type {Rule} */
function runQueue(capture) {
  const { length, start, name, tid } = longestWait(capture);
  /** @type {Evidence['choices']} */
  const choices = {
    range: [start, start + length],
    view: [Math.max(start - length, capture.extent[0]), Math.min(start + 2 * length, capture.extent[1])],
  };
  return length < LONG_WAIT_NS
    ? []
    : [
        {
          kind: 'run-queue',
          level: 'slow',
          title: 'Long waits for a CPU',
          text: `${name} (${tid}) was ready to run at ${moment(start)}, and waited ${duration(length)} for a CPU.`,
          evidence: { section: 'timeline', label: 'Show the cores then', lane: 'cores', choices },
        },
      ];
}

/** @type {Rule} */
function pressure({ report, counters, extent }) {
  return [
    ['cpu', 'a CPU', 'More work than CPUs'],
    ['memory', 'memory', 'Stalls on memory'],
    ['io', 'storage', 'Stalls on storage'],
  ].flatMap(([resource, word, title]) => {
    const lane = `Linux_pressure_${resource}_some`;
    const figures = report.counters[lane];
    const share = counters.some(({ id }) => id === lane)
      ? (figures.sum * figures.multiplier * 1e9) / (extent[1] - extent[0])
      : 0;
    return share < LARGE_SHARE
      ? []
      : [
          {
            kind: `${resource}-pressure`,
            level: 'slow',
            title,
            text: `For ${percent(share)} of the capture, some task on the machine was waiting for ${word}.`,
            evidence: { section: 'timeline', label: 'Show when', lane },
          },
        ];
  });
}

/** @type {Rule} */
function damage({ report }) {
  return !report.damage
    ? []
    : [
        {
          kind: 'damage',
          level: 'data',
          title: 'The capture is cut or damaged',
          text:
            `This page holds what precedes byte ${whole(report.damage.offset)}, up to ${moment(report.duration_ns)}: ` +
            `${report.damage.reason}.`,
          evidence: { section: 'messages', label: 'Show the warnings' },
        },
      ];
}

/** @type {Rule} */
function lostData({ report, header }) {
  /** @type {Record<string, string>} */
  const where = {
    buffer_full: 'to a full buffer',
    kernel: 'in the kernel',
    source: 'at their source',
    malformed: 'as malformed',
  };
  const causes = Object.entries(report.lost_by_cause)
    .filter(([, count]) => count > 0)
    .map(([cause, count]) => `${whole(count)} ${where[cause] ?? cause}`);
  return report.lost === 0
    ? []
    : [
        {
          kind: 'lost',
          level: 'data',
          title: 'Data was lost',
          text: `${counted(report.lost, 'record')} went missing (${causes.join(', ')}), so totals read low.`,
          evidence:
            header.losses.length > 0
              ? { section: 'timeline', label: 'Show when', lane: 'losses' }
              : { section: 'providers', label: 'Show the sources' },
        },
      ];
}

/** @type {Rule} */
function failedProviders({ report }) {
  return Object.entries(report.providers).flatMap(([name, { state, reason, outages = [] }]) => {
    const down = outages.map((outage) => `${outage.cause}, at ${moment(outage.time_ns)}`);
    return state !== 'failed' && outages.length === 0
      ? []
      : [
          {
            kind: 'provider',
            level: 'data',
            title:
              state === 'failed'
                ? `The provider ${name} failed`
                : `The provider ${name} went down ${counted(down.length, 'time')}`,
            text: `Some or all of its data is missing: ${state === 'failed' ? reason : down[0]}.`,
            evidence: { section: 'providers', label: 'Show the sources' },
          },
        ];
  });
}

/** @type {Rule} */
function shortStacks({ report: { cut_stacks: cut, broken_stacks: broken } }) {
  const causes = [
    cut.by_cause.depth_limit > 0 && `${whole(cut.by_cause.depth_limit)} reached the kernel's depth limit`,
    cut.by_cause.stack_copy > 0 && `${whole(cut.by_cause.stack_copy)} outgrew the copy of the stack`,
    broken.count > 0 && `${whole(broken.count)} could not be unwound`,
  ];
  return cut.share + broken.share < NOTABLE_SHARE
    ? []
    : [
        {
          kind: 'short-stacks',
          level: 'data',
          title: 'Stacks are cut short',
          text:
            `${percent(cut.share + broken.share)} of samples lack their outer frames: ${causes.filter(Boolean).join(', ')}. ` +
            'Self figures hold, but outer functions read low.',
          evidence: { section: 'profile', label: 'Show the flame graph', choices: { mode: 'on' } },
        },
      ];
}

/** @type {Rule} */
function unnamedCode({ stacks }, profile) {
  const unnamed = nonZero(profile.self)
    .filter((id) => /^\[.*\]$/.test(stacks.names[id]))
    .sort((a, b) => profile.self[b] - profile.self[a]);
  const share = unnamed.reduce((sum, id) => sum + profile.self[id], 0) / profile.sum;
  return !(share >= LARGE_SHARE)
    ? []
    : [
        {
          kind: 'unnamed',
          level: 'data',
          title: 'Code without names',
          text:
            `${percent(share)} of samples have no symbol, most of them in ${stacks.names[unnamed[0]]}. ` +
            '--debug-dir and --sysroot say where the files are.',
          evidence: {
            section: 'profile',
            label: 'Show where',
            choices: { mode: 'on', focus: unnamed[0], search: stacks.names[unnamed[0]] },
          },
        },
      ];
}

/**
 * What the rules could not look for.
 * @param {Capture} capture
 */
export function blindSpots({ report, counters }) {
  const hasHeat = counters.some(({ id, units }) => units === '°C' || id.startsWith('hwmon_cooling_'));
  return [!hasHeat && 'temperatures', !report.off_cpu && report.run_queue.length === 0 && 'waits for a CPU'].filter(
    Boolean,
  );
}

/** @type {Rule} */
export function findings(capture, profile) {
  return [damage, throttling, runQueue, pressure, lostData, failedProviders, shortStacks, unnamedCode].flatMap((rule) =>
    rule(capture, profile),
  );
}
