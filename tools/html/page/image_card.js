// The card of images among the details.

import { button, byId, el } from './dom.js';
import { moment, whole } from './format.js';
import { picture } from './pictures.js';

/** @param {import('./types.js').Image[]} images */
export function addImageCard(images) {
  if (images.length === 0) return;
  const gallery = el('div', { class: 'gallery' });
  const more = button(
    { class: 'more' },
    () => showUpTo(4 * gallery.childElementCount),
    `Show more of ${whole(images.length)}`,
  );
  /** @param {number} count */
  function showUpTo(count) {
    for (const image of images.slice(gallery.childElementCount, count)) {
      const caption = el('figcaption', { title: image.text }, el('small', {}, moment(image.time)), ' ', image.text);
      gallery.append(el('figure', {}, picture(image), caption));
    }
    more.hidden = count >= images.length;
  }
  showUpTo(12);
  byId('detail-cards').append(el('section', { id: 'images', class: 'card' }, el('h3', {}, 'Images'), gallery, more));
}
