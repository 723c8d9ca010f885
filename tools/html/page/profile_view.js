// Keeps the flame graph and its tables in step with the selection and the search.

import { WAIT_REASONS } from './capture.js';
import { WAIT_COLOURS } from './colours.js';
import { byId, el, fill, swatch } from './dom.js';
import { FlameGraph } from './flame_graph.js';
import { percent, weightText } from './format.js';
import { FunctionTables } from './function_tables.js';
import { Profile } from './profile.js';

/**
 * @param {import('./capture.js').Capture} capture
 * @param {import('./state.js').State} state
 */
function connectControls(capture, state) {
  for (const mode of /** @type {const} */ (['on', 'off'])) {
    const control = byId(`${mode}-cpu`);
    control.addEventListener('click', () => state.set({ mode }));
    state.watch(['mode'], () => control.setAttribute('aria-pressed', String(state.now.mode === mode)));
  }
  if (!capture.report.off_cpu) {
    Object.assign(byId('off-cpu'), { disabled: true, title: 'Record with --off-cpu to see where threads waited' });
  }
  const search = /** @type {HTMLInputElement} */ (byId('search'));
  search.addEventListener('input', () => state.set({ search: search.value }));
  state.watch(['search'], () => (search.value = state.now.search));
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.focus();
  });
}

/**
 * @param {Profile} profile
 * @param {Uint8Array | null} marks
 */
function showTotals(profile, marks) {
  const reasons = WAIT_REASONS.map(
    (reason, index) =>
      profile.reasons[index] > 0 &&
      el('span', {}, swatch(WAIT_COLOURS[index]), `${reason} ${percent(profile.reasons[index] / profile.sum)}`),
  );
  fill(
    byId('totals'),
    el('strong', {}, weightText(profile.mode, profile.sum)),
    ...reasons,
    marks && el('span', {}, swatch('var(--found)'), `${percent(profile.weightWith(marks) / profile.sum)} match`),
  );
}

/**
 * @param {import('./capture.js').Capture} capture
 * @param {import('./state.js').State} state
 * @param {Profile} everything all samples
 */
export function showProfile(capture, state, everything) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('flame'));
  const flame = new FlameGraph(canvas, everything, state);
  const tables = new FunctionTables(capture, everything, state);
  let profile = everything;
  connectControls(capture, state);
  state.watch(['mode', 'range', 'thread'], () => {
    const { mode, range, thread } = state.now;
    profile = mode === 'on' && !range && thread === null ? everything : new Profile(capture, mode, range, thread);
  });
  state.watch(['mode', 'range', 'thread', 'search'], () => {
    const marks = state.now.search ? capture.stacks.matching(state.now.search) : null;
    showTotals(profile, marks);
    flame.show(profile, marks);
    tables.show(profile, marks);
  });
  state.listen(['focus'], () => tables.showFocus());
  state.listen(['focus', 'theme'], () => flame.draw());
  byId('flame-reset').addEventListener('click', () => flame.zoom(0));
  let width = canvas.clientWidth;
  new ResizeObserver(() => {
    if (width !== (width = canvas.clientWidth)) flame.draw();
  }).observe(byId('profile'));
}
