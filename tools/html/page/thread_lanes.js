// The timeline's groups of cores and of threads.

import { barLane } from './bar_lane.js';
import { WAIT_REASONS } from './capture.js';
import { fillColour, WAIT_COLOURS } from './colours.js';
import { button, el, swatch } from './dom.js';
import { duration } from './format.js';
import { rowsBy } from './rows.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('./state.js').State} State */

/**
 * @param {Capture} capture
 * @param {State} state
 * @param {number[]} members
 * @returns {import('./bar_lane.js').Bars}
 */
function running(capture, state, members) {
  const rows = capture.runs;
  const isOneRun = capture.header.has_switches && rows.slot === 0;
  return {
    rows,
    members,
    key: rows.thread,
    height: 20,
    colour: (row) => fillColour(rows.thread[row]),
    isFaded: (row) => state.now.thread !== null && state.now.thread !== rows.thread[row],
    describe: (row) => [
      swatch(fillColour(rows.thread[row])),
      `${capture.threadName(rows.thread[row])} on CPU ${rows.place[row]}`,
      isOneRun && ` for ${duration(rows.weight[row])}`,
    ],
  };
}

/**
 * @param {Capture} capture
 * @param {State} state
 * @returns {import('./lane.js').Group}
 */
export function coreGroup(capture, state) {
  const { thread } = capture.runs;
  const lanes = [...capture.runsByCpu]
    .sort((a, b) => a[0] - b[0])
    .map(([cpu, members]) => ({
      id: 'cores',
      text: `CPU ${cpu}`,
      /** @returns {import('./lane.js').Lane} */
      make() {
        const lane = barLane(el('div', { class: 'label' }, `CPU ${cpu}`), [
          { ...running(capture, state, members), label: (row) => capture.threads[thread[row]].name },
        ]);
        return { ...lane, threadAt: (time) => thread[lane.rowAt(0, time)] };
      },
    }));
  const source = capture.header.has_switches ? 'from context switches' : 'estimated from samples';
  return { title: 'Cores', note: [source], lanes, atFirst: 16 };
}

/**
 * @param {Capture} capture
 * @param {State} state
 * @returns {import('./lane.js').Group}
 */
export function threadGroup(capture, state) {
  const { waits } = capture;
  const runsOf = rowsBy(capture.runs.thread);
  const waitsOf = rowsBy(waits.thread);
  /** @type {(thread: number) => import('./bar_lane.js').Bars} */
  const waiting = (thread) => ({
    rows: waits,
    members: waitsOf.get(thread) ?? [],
    key: waits.place,
    height: 4,
    colour: (row) => WAIT_COLOURS[waits.place[row]],
    describe: (row) => [
      swatch(WAIT_COLOURS[waits.place[row]]),
      `off CPU (${WAIT_REASONS[waits.place[row]]})`,
      waits.slot === 0 && ` for ${duration(waits.weight[row])}`,
    ],
  });
  const lanes = capture.threads.map((_, thread) => ({
    id: `thread ${thread}`,
    text: capture.threadName(thread),
    /** @returns {import('./lane.js').Lane} */
    make() {
      const name = capture.threadName(thread);
      const label = button(
        { class: 'label', title: name },
        () => state.toggleThread(thread),
        swatch(fillColour(thread)),
        el('span', {}, name),
      );
      state.watch(['thread'], () => label.setAttribute('aria-pressed', String(state.now.thread === thread)));
      const runs = { ...running(capture, state, runsOf.get(thread) ?? []), height: waits.count > 0 ? 13 : 18 };
      return { ...barLane(label, waits.count > 0 ? [runs, waiting(thread)] : [runs]), threadAt: () => thread };
    },
  }));
  const legend = WAIT_REASONS.map((reason, index) => el('span', {}, swatch(WAIT_COLOURS[index]), reason));
  return { title: 'Threads', note: waits.count > 0 ? ['off CPU:', ...legend] : [], lanes, atFirst: 5 };
}
