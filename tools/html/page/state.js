// What the reader has chosen, and who wants to hear when it changes.

/**
 * @typedef {object} Choices
 * @property {import('./types.js').Range} view the time that the timeline shows
 * @property {import('./types.js').Range | null} range the selected time
 * @property {number | null} thread
 * @property {'on' | 'off'} mode on or off the CPU
 * @property {number | null} focus the function whose callers and callees are shown
 * @property {string} search
 * @property {string} theme
 */

export class State {
  /** @param {Choices} choices */
  constructor(choices) {
    this.now = choices;
    /** @type {{keys: (keyof Choices)[], listener: () => void}[]} */
    this.listeners = [];
  }

  /** @param {Partial<Choices>} changes */
  set(changes) {
    const before = this.now;
    const after = { ...before, ...changes };
    this.now = after;
    for (const { keys, listener } of this.listeners) {
      if (keys.some((key) => before[key] !== after[key])) listener();
    }
  }

  /**
   * Calls the listener whenever one of the keys changes, after those that came before it.
   * @param {(keyof Choices)[]} keys
   * @param {() => void} listener
   */
  listen(keys, listener) {
    this.listeners.push({ keys, listener });
  }

  /**
   * Listens, and also calls the listener now.
   * @param {(keyof Choices)[]} keys
   * @param {() => void} listener
   */
  watch(keys, listener) {
    this.listen(keys, listener);
    listener();
  }

  /** @param {number} thread selected, or let go if it already was */
  toggleThread(thread) {
    this.set({ thread: this.now.thread === thread ? null : thread });
  }
}
