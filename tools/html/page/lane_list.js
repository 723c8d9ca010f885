// The timeline's lanes in their groups. A lane is made when it is first listed, and drawn only while it is in sight.

import { button, el, fill, oncePerFrame } from './dom.js';
import { whole } from './format.js';

/** @typedef {import('./lane.js').Lane} Lane */
/** @typedef {import('./lane.js').Group} Group */

export class LaneList {
  /**
   * @param {HTMLElement} host
   * @param {Group[]} groups
   * @param {import('./state.js').State} state
   */
  constructor(host, groups, state) {
    this.state = state;
    this.filter = '';
    /** @type {Set<string>} ids that are listed wherever they come in their group */
    this.pinned = new Set();
    /** @type {Map<Group['lanes'][number], Lane>} */
    this.made = new Map();
    /** @type {Map<Element, {lane: Lane, isInSight: boolean, isStale: boolean}>} */
    this.byElement = new Map();
    this.drawSoon = oncePerFrame(() => this.drawStale());
    this.observer = new IntersectionObserver(
      (changes) => {
        for (const { target, isIntersecting } of changes)
          Object.assign(this.byElement.get(target) ?? {}, { isInSight: isIntersecting });
        this.drawStale();
      },
      { root: host.closest('.scroller'), rootMargin: '120px' },
    );

    this.sections = groups
      .filter((group) => group.lanes.length > 0)
      .map((group) => {
        const body = el('div');
        const summary = el('summary', {}, el('strong', {}, group.title), el('small', {}, ...(group.note ?? [])));
        return { group, body, limit: group.atFirst, element: el('details', { open: '' }, summary, body) };
      });
    this.empty = el(
      'p',
      { class: 'empty' },
      this.sections.length > 0 ? 'No lane has that name.' : 'The capture has nothing to chart.',
    );
    host.append(...this.sections.map(({ element }) => element), this.empty);
    this.list();
  }

  list() {
    for (const section of this.sections) {
      const { title, lanes } = section.group;
      const matching = lanes.filter(({ text }) => `${title} ${text}`.toLowerCase().includes(this.filter));
      const shown = matching.filter(({ id }, index) => index < section.limit || this.pinned.has(id));
      const more =
        shown.length < matching.length &&
        button(
          { class: 'more' },
          () => {
            section.limit *= 4;
            this.list();
            section.element.querySelector('summary')?.focus({ preventScroll: true });
          },
          `Show more of ${whole(matching.length)}`,
        );
      fill(section.body, ...shown.map((entry) => this.laneOf(entry).element), more);
      section.element.hidden = shown.length === 0;
    }
    this.empty.hidden = this.sections.some(({ element }) => !element.hidden);
  }

  /** @param {Group['lanes'][number]} entry */
  laneOf(entry) {
    let lane = this.made.get(entry);
    if (!lane) {
      this.made.set(entry, (lane = entry.make()));
      lane.element.dataset.lane = entry.id;
      this.byElement.set(lane.element, { lane, isInSight: false, isStale: true });
      this.observer.observe(lane.element);
    }
    return lane;
  }

  /** @param {Element | null} element a lane's, or one inside it */
  laneAt(element) {
    const row = element?.closest('.lane');
    return row ? this.byElement.get(row)?.lane : undefined;
  }

  /** The lanes that are listed in open groups, from the top down. */
  listed() {
    return this.sections
      .filter(({ element }) => element.open)
      .flatMap(({ body }) => [...body.children].flatMap((child) => this.laneAt(child) ?? []));
  }

  /** @param {string} id */
  pin(id) {
    const section = this.sections.find(({ group }) => group.lanes.some((entry) => entry.id === id));
    const find = () => this.listed().find(({ element }) => element.dataset.lane === id);
    if (section && !find()) {
      section.element.open = true;
      this.pinned.add(id);
      this.list();
    }
    return find();
  }

  redraw() {
    for (const entry of this.byElement.values()) entry.isStale = true;
    this.drawSoon();
  }

  drawStale() {
    for (const entry of this.byElement.values()) {
      if (!entry.isInSight || !entry.isStale || entry.lane.element.clientWidth === 0) continue;
      entry.lane.draw(this.state.now.view);
      entry.isStale = false;
    }
  }
}
