import { shared } from './shared-state.js';

export default { title: 'Litter', render: () => <p>Hello</p> };

export const PassesLeavingStorageAndTimers = {
  play: () => {
    localStorage.setItem('litter', 'yes');
    sessionStorage.setItem('litter', 'yes');
    document.documentElement.dataset.litter = 'yes';
    window.litter = 'yes';
    setInterval(() => (document.title = 'litter'), 5);
  },
};
export const PassesLeavingElementsAndCookies = {
  play: () => {
    document.body.append(Object.assign(document.createElement('p'), { id: 'litter' }));
    document.cookie = 'litter=yes';
  },
};
export const PassesLeavingModuleState = { play: () => void (shared.touchedBy = 'litter') };
