import { expect } from 'storybook/test';

import { countCall, shared } from './shared-state.js';

export default { title: 'Neighbour', render: () => <p className="litter">Hello</p> };

async function litter() {
  document.title = 'clean';
  await new Promise((resolve) => setTimeout(resolve, 30));
  const stored = [localStorage.litter, sessionStorage.litter, document.cookie, window.litter];
  const inPage = [document.documentElement.dataset.litter, document.getElementById('litter')];
  const running = document.title === 'litter';
  const styled = !document.querySelector('.litter').checkVisibility();
  return [...stored, ...inPage, running, styled].filter(Boolean);
}

// A failure is confirmed in a new page and a pass is not, so only these two can show that a page was not clean.
export const FailsNeedingLitter = { play: async () => expect(await litter()).not.toEqual([]) };
export const FailsNeedingModuleState = { play: () => expect(shared.touchedBy).toBe('litter') };
export const PassesWithoutLitter = { play: async () => expect(await litter()).toEqual([]) };
export const PassesWithFreshModules = { play: () => expect(shared.touchedBy).toBeUndefined() };
export const PassesWithFreshPrivateState = { play: () => expect(countCall()).toBe(1) };
export const PassesWithPreviewStorage = { play: () => expect(localStorage.getItem('set-by-preview')).toBe('yes') };
