// The flame graph, with its root at the top.

import { frameColour, INK, themed } from './colours.js';
import { drawFitted, freshContext, onKeys } from './dom.js';
import { percent, weightText } from './format.js';
import { hideTooltip, showTooltip } from './tooltip.js';

const ROW = 19;
const NARROWEST = 0.6;

/** @typedef {{node: number, depth: number, x: number, width: number}} Box */

export class FlameGraph {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import('./profile.js').Profile} profile
   * @param {import('./state.js').State} state
   */
  constructor(canvas, profile, state) {
    this.canvas = canvas;
    this.profile = profile;
    this.stacks = profile.stacks;
    this.state = state;
    /** The node that fills the width. */
    this.zoomed = 0;
    /** The node that the keys are at. */
    this.current = 0;
    /** @type {Uint8Array | null} */
    this.marks = null;
    /** @type {Box[]} */
    this.boxes = [];
    this.followPointer();
    this.followKeys();
  }

  /**
   * @param {import('./profile.js').Profile} profile
   * @param {Uint8Array | null} marks the functions that the search found
   */
  show(profile, marks) {
    this.profile = profile;
    this.marks = marks;
    while (this.zoomed !== 0 && profile.nodeTotal[this.zoomed] === 0) this.zoomed = this.stacks.parent[this.zoomed];
    this.draw();
  }

  /** @param {number} width */
  layOut(width) {
    const { nodeTotal } = this.profile;
    const path = [this.zoomed];
    while (path[0] !== 0) path.unshift(this.stacks.parent[path[0]]);
    const boxes = path.map((node, depth) => ({ node, depth, x: 0, width }));
    const scale = width / nodeTotal[this.zoomed];
    for (let index = boxes.length - 1; index < boxes.length; index++) {
      let { x } = boxes[index];
      for (const node of this.stacks.children(boxes[index].node)) {
        const size = nodeTotal[node] * scale;
        if (size >= NARROWEST) boxes.push({ node, depth: boxes[index].depth + 1, x, width: size });
        x += size;
      }
    }
    return boxes;
  }

  /** @param {number} id */
  colourOf(id) {
    return frameColour(this.stacks.names[id], this.stacks.isInKernel(id) ? 'kernel' : this.profile.mode);
  }

  draw() {
    const { stacks, marks, canvas } = this;
    this.boxes = this.profile.sum > 0 ? this.layOut(canvas.clientWidth) : [];
    const { context } = freshContext(canvas, ((this.boxes.at(-1)?.depth ?? 0) + 1) * ROW);
    const [plain, text, found] = ['frame', 'text', 'found'].map(themed);
    const showsKeys = canvas.matches(':focus-visible');
    for (const { node, depth, x, width } of this.boxes) {
      const id = stacks.function[node];
      const isPlain = node === 0 || (marks !== null && !marks[id]);
      context.globalAlpha = node < this.zoomed ? 0.6 : 1;
      context.fillStyle = isPlain ? plain : marks ? found : this.colourOf(id);
      context.fillRect(x, depth * ROW, width > 2 ? width - 1 : width, ROW - 1);
      context.globalAlpha = 1;
      context.fillStyle = isPlain ? text : INK;
      context.font = `${stacks.isInlined(id) ? 'italic ' : ''}11px system-ui, sans-serif`;
      drawFitted(context, stacks.names[id], x + 4, depth * ROW + ROW / 2, width - 9);
      if (showsKeys ? node === this.current : id === this.state.now.focus) {
        Object.assign(context, { strokeStyle: text, lineWidth: 1.5 });
        context.strokeRect(x + 0.75, depth * ROW + 0.75, Math.max(width - 2.5, 0), ROW - 2.5);
      }
    }
  }

  /** @param {number} node */
  zoom(node) {
    this.zoomed = this.current = node;
    if (node !== 0) this.state.set({ focus: this.stacks.function[node] });
    this.draw();
  }

  /**
   * @param {number} node
   * @param {number} x
   * @param {number} y
   */
  describe(node, x, y) {
    const { mode, sum, nodeTotal, nodeSelf } = this.profile;
    const id = this.stacks.function[node];
    showTooltip(x, y, this.stacks.names[id], [
      [this.stacks.binaryOf(id), this.stacks.isInlined(id) && ' (inlined)'],
      [
        `${weightText(mode, nodeTotal[node])}, ${percent(nodeTotal[node] / sum)}; self ${percent(nodeSelf[node] / sum)}`,
      ],
    ]);
  }

  followPointer() {
    /** @param {MouseEvent} event */
    const boxAt = ({ offsetX, offsetY }) =>
      this.boxes.find(
        ({ depth, x, width }) => depth === Math.floor(offsetY / ROW) && offsetX >= x && offsetX < x + width,
      );
    this.canvas.addEventListener('pointermove', (event) => {
      const box = boxAt(event);
      this.canvas.style.cursor = box ? 'pointer' : '';
      if (box) this.describe(box.node, event.clientX, event.clientY);
      else hideTooltip();
    });
    this.canvas.addEventListener('pointerleave', hideTooltip);
    this.canvas.addEventListener('click', (event) => {
      const box = boxAt(event);
      if (box) this.zoom(box.node);
    });
  }

  followKeys() {
    /** @param {(from: Box) => Box | undefined} choose */
    const move = (choose) => () => {
      const from = this.boxes.find(({ node }) => node === this.current) ?? this.boxes[0];
      if (!from) return;
      const { node, depth, x, width } = choose(from) ?? from;
      const scroller = /** @type {HTMLElement} */ (this.canvas.parentElement);
      scroller.scrollTop = Math.min(
        Math.max(scroller.scrollTop, (depth + 2) * ROW - scroller.clientHeight),
        depth * ROW,
      );
      this.current = node;
      this.draw();
      const { left, top } = this.canvas.getBoundingClientRect();
      this.describe(node, left + x + Math.min(width / 2, 120), top + depth * ROW + ROW / 2);
    };
    /** @param {number} step */
    const beside = (step) =>
      move((from) => [this.boxes[this.boxes.indexOf(from) + step]].find((box) => box?.depth === from.depth));
    onKeys(this.canvas, {
      ArrowUp: move((from) => this.boxes.find(({ node }) => node === this.stacks.parent[from.node])),
      ArrowDown: move(
        (from) =>
          this.boxes
            .filter(({ node }) => node !== 0 && this.stacks.parent[node] === from.node)
            .sort((a, b) => b.width - a.width)[0],
      ),
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
      Enter: () => this.zoom(this.current),
      Escape: () => this.zoom(0),
    });
    this.canvas.addEventListener('focus', () => this.draw());
    this.canvas.addEventListener('blur', () => {
      hideTooltip();
      this.draw();
    });
  }
}
