// Puts the timeline together: its lanes, its ruler, the selection's shade and the buttons.

import { frequencyGroup, providerGroups } from './counter_lanes.js';
import { byId } from './dom.js';
import { LaneList } from './lane_list.js';
import { lossGroup } from './loss_lane.js';
import { drawRuler } from './ruler.js';
import { spanGroups } from './span_lanes.js';
import { coreGroup, threadGroup } from './thread_lanes.js';
import { followKeys, followPointer } from './timeline_input.js';
import { Viewport } from './viewport.js';

/** @param {Viewport} viewport */
function connectControls(viewport) {
  const { state, extent } = viewport;
  byId('zoom-in').addEventListener('click', () => viewport.zoom(0.5));
  byId('zoom-out').addEventListener('click', () => viewport.zoom(2));
  byId('zoom-selection').addEventListener('click', () => viewport.showSelection());
  byId('zoom-all').addEventListener('click', () => viewport.show(extent));
  const inputs = ['from', 'to'].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  for (const input of inputs) {
    input.addEventListener('change', () => {
      const [from, to] = inputs.map(({ value }, end) => (value === '' ? extent[end] : Number(value) * 1e9));
      if (inputs.every(({ value }) => value === '')) state.set({ range: null });
      else viewport.select(from, to);
    });
  }
  state.watch(['range'], () => {
    const { range } = state.now;
    byId('zoom-selection').toggleAttribute('disabled', !range);
    inputs.forEach((input, end) => (input.value = range ? String(Math.round(range[end] / 1e3) / 1e6) : ''));
  });
}

/**
 * @param {import('./capture.js').Capture} capture
 * @param {import('./state.js').State} state
 * @returns {(id: string) => void} brings a lane into sight
 */
export function showTimeline(capture, state) {
  const area = byId('tracks');
  const ruler = /** @type {HTMLCanvasElement} */ (byId('ruler'));
  const filter = /** @type {HTMLInputElement} */ (byId('lane-filter'));
  const viewport = new Viewport(capture.extent, state, ruler);
  const lanes = new LaneList(
    byId('lanes'),
    [
      lossGroup(capture),
      coreGroup(capture, state),
      frequencyGroup(capture.counters),
      threadGroup(capture, state),
      ...spanGroups(capture),
      ...providerGroups(capture.counters),
    ],
    state,
  );

  /** @param {import('./types.js').Range | null} range */
  const shade = (range) => {
    const [left, right] = (range ?? [0, 0]).map(
      (time) => 100 * Math.min(Math.max(viewport.placeOf(time), -0.01), 1.01),
    );
    byId('shade').hidden = !range;
    Object.assign(byId('shade').style, { left: `${left}%`, width: `${right - left}%` });
  };
  const redraw = () => {
    drawRuler(ruler, state.now.view);
    lanes.redraw();
  };
  const applyFilter = () => {
    lanes.filter = filter.value.toLowerCase();
    lanes.list();
  };
  state.watch(['view', 'thread', 'theme'], redraw);
  state.watch(['view', 'range'], () => shade(state.now.range));
  state.watch(['thread'], () => lanes.pin(`thread ${state.now.thread}`));
  new ResizeObserver(redraw).observe(ruler);
  filter.addEventListener('input', applyFilter);
  connectControls(viewport);
  followPointer(area, { viewport, lanes, shade });
  followKeys(area, { viewport, lanes, shade });

  return (id) => {
    filter.value = '';
    applyFilter();
    const element = lanes.pin(id)?.element;
    if (element) area.scrollTop += element.getBoundingClientRect().top - area.getBoundingClientRect().top - 90;
    element?.animate([{ background: 'var(--accent-soft)' }, {}], 2500);
  };
}
