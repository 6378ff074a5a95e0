import { expect } from 'storybook/test';

import { shared } from './shared-state.js';

export default { title: 'Neighbour', render: () => <p>Hello</p> };

async function litter() {
  document.title = 'clean';
  await new Promise((resolve) => setTimeout(resolve, 30));
  const traces = [localStorage.litter, sessionStorage.litter, document.documentElement.dataset.litter, window.litter];
  return [...traces, document.title === 'litter', document.getElementById('litter'), document.cookie].filter(Boolean);
}

// This one comes first: a wrong pass would never be run again in a new page, as a failure is.
export const FailsNeedingLitter = { play: async () => expect(await litter()).not.toEqual([]) };
export const PassesWithoutLitter = { play: async () => expect(await litter()).toEqual([]) };
export const PassesWithFreshModules = { play: () => expect(shared.touchedBy).toBeUndefined() };
export const PassesWithPreviewStorage = { play: () => expect(localStorage.getItem('set-by-preview')).toBe('yes') };
