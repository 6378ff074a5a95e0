import { shared } from './shared-state.js';

export default { title: 'Meddling', render: () => <p>Hello</p> };

export const PassesLeavingModuleState = { play: () => void (shared.touchedBy = 'litter') };
