import { countCall } from './shared-state.js';
import './litter.css';

// What these leave behind can be undone, so the page goes on to the next file.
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
export const PassesLeavingPrivateState = { play: () => void countCall() };
