import { Missing } from './does-not-exist.jsx';

export default { title: 'MissingModule', component: Missing };

export const FailsToImport = {};
