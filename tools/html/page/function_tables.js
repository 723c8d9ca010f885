// The tables under the flame graph: functions, callers and callees, source lines, and threads.

import { fillColour } from './colours.js';
import { byId, el, fill, swatch } from './dom.js';
import { duration, whole } from './format.js';
import { nonZero } from './profile.js';
import { shareBar, Table } from './table.js';

/** @typedef {import('./table.js').Column<number>} Column */

/**
 * @param {import('./stacks.js').Stacks} stacks
 * @param {number} id
 */
export function functionName(stacks, id) {
  return el('code', { class: stacks.isInlined(id) ? 'inlined' : '' }, stacks.names[id]);
}

export class FunctionTables {
  /**
   * @param {import('./capture.js').Capture} capture
   * @param {import('./profile.js').Profile} profile
   * @param {import('./state.js').State} state
   */
  constructor(capture, profile, state) {
    const { stacks } = capture;
    this.profile = profile;
    this.state = state;
    this.focus = 0;
    this.callerWeights = this.calleeWeights = new Float64Array();
    /** @type {Column} */
    const name = { title: 'Function', value: (id) => stacks.names[id], cell: (id) => functionName(stacks, id) };
    const choose = (/** @type {number} */ focus) => state.set({ focus });
    const all = () => this.profile.sum;

    this.functions = new Table(
      byId('functions'),
      [
        name,
        { title: 'Binary', style: 'minor', value: (id) => stacks.binaryOf(id), cell: (id) => stacks.fileNameOf(id) },
        ...this.weightColumns('Self', () => this.profile.self, all),
        ...this.weightColumns('Total', () => this.profile.total, all),
      ],
      { sortBy: 2, rows: 15, choose, isChosen: (id) => id === this.focus },
    );

    const ofFocus = () => this.profile.total[this.focus];
    this.callers = new Table(
      byId('callers'),
      [{ ...name, title: 'Called by' }, ...this.weightColumns('Total', () => this.callerWeights, ofFocus)],
      { sortBy: 1, rows: 6, choose, empty: 'No callers.' },
    );
    this.callees = new Table(
      byId('callees'),
      [{ ...name, title: 'Calls' }, ...this.weightColumns('Total', () => this.calleeWeights, ofFocus)],
      { sortBy: 1, rows: 6, choose, empty: 'No callees.' },
    );

    /** @type {(line: number, path: string) => string} */
    const place = (line, path) => `${path}:${stacks.lineNumber[line]}`;
    const fileOf = (/** @type {number} */ line) => stacks.files[stacks.lineFile[line]];
    this.lines = new Table(
      byId('lines'),
      [
        {
          title: 'Line',
          value: (line) => place(line, fileOf(line)),
          cell: (line) => el('code', {}, place(line, fileOf(line).replace(/.*\//, ''))),
        },
        {
          title: 'Function',
          value: (line) => stacks.names[stacks.lineFunction[line]],
          cell: (line) => functionName(stacks, stacks.lineFunction[line]),
        },
        ...this.weightColumns('Self', () => this.profile.lines, all),
      ],
      {
        sortBy: 2,
        rows: 10,
        choose: (line) => choose(stacks.lineFunction[line]),
        empty: 'None here. Lines need samples on the CPU, in code with debug information.',
      },
    );

    this.threads = new Table(
      byId('threads'),
      [
        {
          title: 'Thread',
          value: (thread) => capture.threadName(thread),
          cell: (thread) => el('span', {}, swatch(fillColour(thread)), capture.threadName(thread)),
        },
        {
          title: 'Process',
          style: 'number',
          value: (thread) => capture.threads[thread].pid,
          cell: (thread) => String(capture.threads[thread].pid),
        },
        ...this.weightColumns(
          'Total',
          () => this.profile.threads,
          () => this.profile.threads.reduce((a, b) => a + b, 0),
        ),
      ],
      {
        sortBy: 2,
        rows: 10,
        choose: (thread) => state.toggleThread(thread),
        isChosen: (thread) => thread === state.now.thread,
      },
    );
  }

  /**
   * @param {string} title
   * @param {() => Float64Array} weights
   * @param {() => number} sum
   * @returns {Column[]}
   */
  weightColumns(title, weights, sum) {
    const value = (/** @type {number} */ index) => weights()[index];
    return [
      { title, style: 'number', value, cell: (index) => (this.profile.mode === 'on' ? whole : duration)(value(index)) },
      { title: 'Share', style: 'share', value, cell: (index) => shareBar(value(index) / sum()) },
    ];
  }

  /**
   * @param {import('./profile.js').Profile} profile
   * @param {Uint8Array | null} marks the functions that the search found
   */
  show(profile, marks) {
    const { stacks } = profile;
    this.profile = profile;
    this.findFocus();
    this.functions.show(nonZero(profile.total).filter((id) => marks?.[id] ?? true));
    this.lines.show(nonZero(profile.lines).filter((line) => marks?.[stacks.lineFunction[line]] ?? true));
    this.threads.show([...profile.threads.keys()].filter((thread) => profile.threads[thread] > 0));
    this.showNeighbours();
  }

  showFocus() {
    this.findFocus();
    this.functions.draw();
    this.showNeighbours();
  }

  /** Until a function of this selection is chosen, the hottest one stands in. */
  findFocus() {
    const { focus } = this.state.now;
    this.focus = focus !== null && this.profile.total[focus] > 0 ? focus : (this.profile.hottest(1)[0] ?? 0);
  }

  showNeighbours() {
    const { profile, focus } = this;
    this.callerWeights = profile.callers(focus);
    this.calleeWeights = focus === 0 ? new Float64Array() : profile.callees(focus);
    fill(byId('focus'), focus !== 0 && functionName(profile.stacks, focus));
    byId('focus').title = profile.stacks.names[focus];
    this.callers.show(nonZero(this.callerWeights));
    this.callees.show(nonZero(this.calleeWeights));
  }
}
