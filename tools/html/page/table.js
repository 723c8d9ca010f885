// A table that sorts by any column, and shows its rows a few at a time.

import { button, el, fill, onKeys } from './dom.js';
import { percent, whole } from './format.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value what it sorts by, and shows unless there is a `cell`
 * @property {(row: Row) => Node | string} [cell]
 * @property {string} [style] a class: `number`, `share`, `minor` or `prose`
 */

/** @param {number} share */
export function shareBar(share) {
  const bar = el('span', { class: 'bar' }, percent(share));
  bar.style.setProperty('--share', `${100 * (share || 0)}%`);
  return bar;
}

/** @template Row */
export class Table {
  /**
   * @param {HTMLElement} host
   * @param {Column<Row>[]} columns
   * @param {{sortBy?: number, rows?: number, empty?: string, choose?: (row: Row) => void,
   *   isChosen?: (row: Row) => boolean}} options
   */
  constructor(host, columns, options = {}) {
    this.columns = columns;
    this.options = options;
    this.sortBy = options.sortBy ?? -1;
    this.isReversed = false;
    this.limit = options.rows ?? 12;
    /** @type {Row[]} */
    this.rows = [];
    this.heads = columns.map((column, index) =>
      el(
        'th',
        { scope: 'col', class: column.style ?? '' },
        button({}, () => this.sort(index), column.title),
      ),
    );
    this.body = el('tbody');
    this.empty = el('p', { class: 'empty' }, options.empty ?? 'Nothing in this selection.');
    this.more = button({ class: 'more' }, () => {
      this.limit *= 4;
      this.draw();
    });
    this.table = el('table', {}, el('thead', {}, el('tr', {}, ...this.heads)), this.body);
    host.append(this.table, this.empty, this.more);
    onKeys(this.body, {
      ArrowDown: () => this.focusRow(this.focusedRow() + 1),
      ArrowUp: () => this.focusRow(this.focusedRow() - 1),
    });
  }

  /** @param {Row[]} rows */
  show(rows) {
    const column = this.columns[this.sortBy];
    const sign = this.isReversed ? -1 : 1;
    this.rows = !column
      ? rows
      : rows
          .map((row) => ({ row, key: column.value(row) }))
          .sort(
            (a, b) =>
              sign *
              (typeof a.key === 'number' ? Number(b.key) - a.key : Number(a.key > b.key) - Number(a.key < b.key)),
          )
          .map(({ row }) => row);
    this.draw();
  }

  /** @param {number} index */
  sort(index) {
    this.isReversed = index === this.sortBy && !this.isReversed;
    this.sortBy = index;
    this.show(this.rows);
  }

  focusedRow() {
    return [...this.body.rows].findIndex((row) => row.contains(document.activeElement));
  }

  /**
   * Only one row is a stop for Tab. The arrows reach the others.
   * @param {number} index
   */
  focusRow(index) {
    const target = this.body.rows[index]?.querySelector('button');
    if (!target) return;
    for (const other of this.body.querySelectorAll('button')) other.tabIndex = other === target ? 0 : -1;
    target.focus();
  }

  draw() {
    const focused = this.focusedRow();
    const shown = this.rows.slice(0, this.limit);
    fill(this.body, ...shown.map((row, index) => this.rowElement(row, index)));
    this.heads.forEach((head, index) => {
      const isFalling = ['number', 'share'].includes(this.columns[index].style ?? '') !== this.isReversed;
      head.ariaSort = index !== this.sortBy ? null : isFalling ? 'descending' : 'ascending';
    });
    this.table.hidden = shown.length === 0;
    this.empty.hidden = shown.length !== 0;
    this.more.hidden = shown.length === this.rows.length;
    this.more.textContent = `Show more of ${whole(this.rows.length)}`;
    this.focusRow(Math.min(focused, shown.length - 1));
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  rowElement(row, index) {
    const { choose, isChosen } = this.options;
    const cells = this.columns.map((column) => {
      const value = column.value(row);
      const content = column.cell?.(row) ?? (typeof value === 'number' ? whole(value) : value);
      return el('td', { class: column.style ?? '', ...(typeof value === 'string' && { title: value }) }, content);
    });
    const element = el('tr', { class: isChosen?.(row) ? 'chosen' : '' }, ...cells);
    if (choose) {
      const attributes = { type: 'button', tabindex: index === 0 ? '0' : '-1' };
      const pressed = isChosen && { 'aria-pressed': String(isChosen(row)) };
      cells[0].append(el('button', { ...attributes, ...pressed }, ...cells[0].childNodes));
      element.classList.add('choice');
      element.addEventListener('click', () => choose(row));
    }
    return element;
  }
}
