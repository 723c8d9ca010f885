// Light or dark: the system's choice, until the reader makes one.

import { byId } from './dom.js';

/** @param {import('./state.js').State} state */
export function followTheme(state) {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const followSystem = () => state.set({ theme: system.matches ? 'dark' : 'light' });
  const other = () => (state.now.theme === 'dark' ? 'light' : 'dark');
  followSystem();
  system.addEventListener('change', followSystem);
  byId('theme').addEventListener('click', () => state.set({ theme: other() }));
  state.watch(['theme'], () => {
    document.documentElement.dataset.theme = state.now.theme;
    byId('theme').textContent = other() === 'dark' ? 'Dark' : 'Light';
    byId('theme').setAttribute('aria-label', `Use the ${other()} theme`);
  });
}
