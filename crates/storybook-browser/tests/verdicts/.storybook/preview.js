import { sb } from 'storybook/test';

sb.mock(import('../src/clock.js'), { spy: true });
localStorage.setItem('set-by-preview', 'yes');

export default {
  beforeAll: () => void (document.body.dataset.beforeAll = 'ran'),
  parameters: {
    a11y: { test: 'error' },
    viewport: { options: { watch: { name: 'Watch', styles: { width: '200px', height: '15em' } } } },
  },
  globalTypes: { theme: { toolbar: { items: ['light', 'dark'] } } },
  initialGlobals: { theme: 'light' },
};
