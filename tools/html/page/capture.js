// All that the page knows of a capture.

import { readCounters } from './counters.js';
import { Rows, rowsBy } from './rows.js';
import { Stacks } from './stacks.js';

/** In the order of a wait's `place`. */
export const WAIT_REASONS = ['preempted', 'io', 'lock', 'sleep', 'other'];

export class Capture {
  /** @param {import('./unpack.js').Packed} packed */
  constructor(packed) {
    this.header = packed.header;
    this.report = packed.header.report;
    this.extent = packed.header.extent;
    this.threads = packed.header.threads;
    this.stacks = new Stacks(packed);
    this.samples = new Rows(packed, 'samples');
    this.waits = new Rows(packed, 'waits');
    this.runs = new Rows(packed, 'runs');
    this.spans = new Rows(packed, 'spans');
    this.markers = new Rows(packed, 'markers');
    this.counters = readCounters(packed);
    this.runsByCpu = rowsBy(this.runs.place);
  }

  /** @param {number} index */
  threadName(index) {
    const { name, tid } = this.threads[index];
    return `${name} (${tid})`;
  }
}
