// The timeline's pointer and keys.

import { byId, onKeys } from './dom.js';
import { moment } from './format.js';
import { hideTooltip, showTooltip } from './tooltip.js';

/** @typedef {import('./lane.js').Lane} Lane */
/** @typedef {import('./types.js').Range} Range */
/** @typedef {{viewport: import('./viewport.js').Viewport, lanes: import('./lane_list.js').LaneList,
 *   shade: (range: Range | null) => void}} Timeline */

/**
 * Puts the cursor at a time, and says what a lane holds there.
 * @param {Timeline} timeline
 * @param {number} time
 * @param {Lane | undefined} lane
 * @param {number} y
 */
function point({ viewport }, time, lane, y) {
  const { left, width } = viewport.ruler.getBoundingClientRect();
  byId('cursor').hidden = false;
  byId('cursor').style.left = `${100 * viewport.placeOf(time)}%`;
  showTooltip(
    left + viewport.placeOf(time) * width,
    y,
    moment(time, viewport.length / width),
    lane?.describe(time) ?? [],
  );
}

function stopPointing() {
  byId('cursor').hidden = true;
  hideTooltip();
}

/**
 * @param {HTMLElement} area
 * @param {Timeline} timeline
 */
export function followPointer(area, timeline) {
  const { viewport, lanes } = timeline;
  /** @type {{x: number, time: number, lane: Lane | undefined} | null} */
  let press = null;
  /** @param {MouseEvent} event */
  const isOnPlot = ({ target, clientX }) =>
    target instanceof HTMLCanvasElement && clientX >= viewport.ruler.getBoundingClientRect().left;
  /** @param {MouseEvent} event */
  const laneUnder = ({ target }) => lanes.laneAt(target instanceof Element ? target : null);

  area.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !isOnPlot(event)) return;
    press = { x: event.clientX, time: viewport.timeAt(event.clientX), lane: laneUnder(event) };
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener('pointermove', (event) => {
    const time = viewport.timeAt(event.clientX);
    if (press) timeline.shade([Math.min(press.time, time), Math.max(press.time, time)]);
    if (press || isOnPlot(event)) point(timeline, time, laneUnder(event), event.clientY);
    else stopPointing();
  });
  area.addEventListener('pointerup', (event) => {
    if (!press) return;
    const thread = press.lane?.threadAt?.(press.time);
    if (Math.abs(event.clientX - press.x) > 3) viewport.select(press.time, viewport.timeAt(event.clientX));
    else if (thread === undefined) viewport.state.set({ range: null });
    else viewport.state.toggleThread(thread);
  });
  area.addEventListener('lostpointercapture', () => {
    press = null;
    timeline.shade(viewport.state.now.range);
  });
  area.addEventListener('pointerleave', stopPointing);
  area.addEventListener(
    'wheel',
    (event) => {
      const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (event.ctrlKey || event.metaKey) viewport.zoom(Math.exp(event.deltaY / 300), viewport.timeAt(event.clientX));
      else if (isSideways) viewport.pan((event.deltaX || event.deltaY) / viewport.ruler.clientWidth);
      else return;
      event.preventDefault();
    },
    { passive: false },
  );
}

/**
 * @param {HTMLElement} area
 * @param {Timeline} timeline
 */
export function followKeys(area, timeline) {
  const { viewport, lanes } = timeline;
  const { state } = viewport;
  let cursor = viewport.extent[0];
  /** @type {number | null} where the selection that Shift extends began */
  let anchor = null;
  /** @type {Lane | undefined} */
  let lane;

  const say = () => {
    const box = (lane?.element ?? viewport.ruler).getBoundingClientRect();
    cursor = Math.min(Math.max(cursor, state.now.view[0]), state.now.view[1]);
    point(timeline, cursor, lane, box.bottom - 12);
  };
  /** @type {(steps: number) => (event: KeyboardEvent) => void} */
  const moveCursor =
    (steps) =>
    ({ shiftKey }) => {
      say();
      anchor = shiftKey ? (anchor ?? cursor) : null;
      cursor = viewport.clamp(cursor + (steps * viewport.length) / 50);
      const place = viewport.placeOf(cursor);
      if (place < 0 || place > 1) viewport.pan(place < 0 ? place : place - 1);
      if (anchor !== null) viewport.select(anchor, cursor);
      say();
    };
  /** @param {number} steps */
  const moveLane = (steps) => () => {
    const listed = lanes.listed();
    lane?.element.classList.remove('current');
    lane = listed[Math.min(Math.max((lane ? listed.indexOf(lane) : -1) + steps, 0), listed.length - 1)];
    lane?.element.classList.add('current');
    lane?.element.scrollIntoView({ block: 'nearest' });
    lane?.draw(state.now.view);
    say();
  };
  /** @param {() => void} change */
  const moveView = (change) => () => {
    say();
    change();
    lane?.draw(state.now.view);
    say();
  };
  const zoomIn = moveView(() => viewport.zoom(0.5, cursor));
  const zoomOut = moveView(() => viewport.zoom(2, cursor));
  onKeys(area, {
    ArrowLeft: moveCursor(-1),
    ArrowRight: moveCursor(1),
    Home: moveCursor(-Infinity),
    End: moveCursor(Infinity),
    ArrowUp: moveLane(-1),
    ArrowDown: moveLane(1),
    '+': zoomIn,
    '=': zoomIn,
    w: zoomIn,
    '-': zoomOut,
    s: zoomOut,
    a: moveView(() => viewport.pan(-0.2)),
    d: moveView(() => viewport.pan(0.2)),
    z: moveView(() => viewport.showSelection()),
    0: moveView(() => viewport.show(viewport.extent)),
    t: () => {
      const thread = lane?.threadAt?.(cursor);
      if (thread !== undefined) state.toggleThread(thread);
    },
    Escape: () => {
      anchor = null;
      state.set({ range: null, thread: null });
    },
  });
  area.addEventListener('focusout', stopPointing);
}
