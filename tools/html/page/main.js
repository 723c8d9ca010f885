// Starts the page.

import { Capture } from './capture.js';
import { showDetails } from './details.js';
import { byId } from './dom.js';
import { Profile } from './profile.js';
import { showProfile } from './profile_view.js';
import { showSelection } from './selection_bar.js';
import { State } from './state.js';
import { showSummary } from './summary.js';
import { followTheme } from './theme.js';
import { showTimeline } from './timeline.js';
import { unpack } from './unpack.js';

async function start() {
  const capture = new Capture(await unpack(byId('data').textContent ?? ''));
  const mode = capture.samples.count === 0 && capture.waits.count > 0 ? 'off' : 'on';
  const everything = new Profile(capture, 'on', null, null);
  const hasIdle = capture.threads.some(({ tid }, thread) => tid === 0 && everything.threads[thread] > 0);
  const busy = hasIdle ? new Profile(capture, 'on', null, null, true) : everything;
  const state = new State({
    view: capture.extent,
    range: null,
    thread: null,
    mode,
    focus: hasIdle ? (busy.hottest(1)[0] ?? null) : null,
    search: '',
    theme: '',
  });
  byId('page').hidden = false;
  followTheme(state);
  showSelection(capture, state);
  const revealLane = showTimeline(capture, state);
  showSummary(capture, everything, busy, ({ section, lane, choices }) => {
    state.set({ view: capture.extent, range: null, thread: null, search: '', ...choices });
    if (lane) revealLane(lane);
    byId(section).focus({ preventScroll: true });
    byId(section).scrollIntoView();
  });
  showProfile(capture, state, everything);
  showDetails(capture);
}

document.addEventListener('DOMContentLoaded', async () => {
  const status = byId('status');
  status.textContent = 'Opening the capture…';
  try {
    await start();
    status.remove();
    // The lanes learn that they are in sight after one frame, and are painted by the next.
    requestAnimationFrame(() => requestAnimationFrame(() => performance.mark('usable')));
  } catch (error) {
    status.textContent = `This report cannot be shown. The file may be cut short, or the browser older than 2023. ${error}`;
    throw error;
  }
});
