// Moves and zooms the timeline's view, within the capture.

/** @typedef {import('./types.js').Range} Range */

const NARROWEST_NS = 1000;

export class Viewport {
  /**
   * @param {Range} extent
   * @param {import('./state.js').State} state
   * @param {HTMLElement} ruler as wide as the plots
   */
  constructor(extent, state, ruler) {
    this.extent = extent;
    this.state = state;
    this.ruler = ruler;
  }

  get length() {
    return this.state.now.view[1] - this.state.now.view[0];
  }

  /** @param {number} time */
  clamp(time) {
    return Math.min(Math.max(time, this.extent[0]), this.extent[1]);
  }

  /** @param {number} clientX */
  timeAt(clientX) {
    const { left, width } = this.ruler.getBoundingClientRect();
    return this.state.now.view[0] + Math.min(Math.max((clientX - left) / width, 0), 1) * this.length;
  }

  /**
   * From 0 at the left of the view to 1 at its right.
   * @param {number} time
   */
  placeOf(time) {
    return (time - this.state.now.view[0]) / this.length;
  }

  /** @param {Range} range */
  show([from, to]) {
    const [first, last] = this.extent;
    const length = Math.min(Math.max(to - from, NARROWEST_NS), last - first);
    const start = Math.min(Math.max(from, first), last - length);
    this.state.set({ view: [start, start + length] });
  }

  /**
   * @param {number} factor below 1 zooms in
   * @param {number} time stays where it is
   */
  zoom(factor, time = this.state.now.view[0] + this.length / 2) {
    const length = Math.max(this.length * factor, NARROWEST_NS);
    const from = time - this.placeOf(time) * length;
    this.show([from, from + length]);
  }

  /** @param {number} share of the view's length */
  pan(share) {
    const [from, to] = this.state.now.view;
    this.show([from + share * this.length, to + share * this.length]);
  }

  showSelection() {
    if (this.state.now.range) this.show(this.state.now.range);
  }

  /**
   * Selects the time between two others, in either order.
   * @param {number} one
   * @param {number} other
   */
  select(one, other) {
    const [from, to] = [one, other].map((time) => Math.round(this.clamp(time))).sort((a, b) => a - b);
    this.state.set({ range: from < to ? [from, to] : null });
  }
}
