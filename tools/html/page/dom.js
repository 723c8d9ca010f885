// Makes elements. Strings become text nodes and are never parsed, so a name from the capture cannot be markup.

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = el('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', action);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} colour */
export function swatch(colour) {
  const element = el('i', { class: 'swatch' });
  element.style.background = colour;
  return element;
}

/**
 * Clears a canvas, and sizes it for the screen's density.
 * @param {HTMLCanvasElement} canvas
 * @param {number} height
 */
export function freshContext(canvas, height) {
  canvas.style.height = `${height}px`;
  const width = canvas.clientWidth;
  // Browsers refuse a canvas that is much taller.
  const density = Math.min(devicePixelRatio, 16000 / height);
  canvas.width = width * density;
  canvas.height = height * density;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(density, density);
  context.font = '11px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return { context, width };
}

/**
 * Draws as much of a text as fits.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
export function drawFitted(context, text, x, y, room) {
  const narrowest = 3;
  if (room < 20) return;
  let shown = text.slice(0, room / narrowest);
  for (let width, kept = shown.length; (width = context.measureText(shown).width) > room && kept > 0;) {
    kept = Math.min(kept - 1, Math.floor((kept * room) / width));
    shown = `${text.slice(0, kept)}…`;
  }
  context.fillText(shown, x, y);
}

/**
 * Makes an action that runs once before the next frame, however often it is asked for.
 * @param {() => void} action
 */
export function oncePerFrame(action) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      action();
    });
  };
}

/**
 * Handles plain keys, and leaves the browser its shortcuts and a text box its typing.
 * @param {HTMLElement} element
 * @param {Record<string, (event: KeyboardEvent) => void>} actions by `key`, with letters in lower case
 */
export function onKeys(element, actions) {
  element.addEventListener('keydown', (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
