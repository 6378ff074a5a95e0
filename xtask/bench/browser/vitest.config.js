import { storybookTest } from '@storybook/addon-vitest/vitest-plugin';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';

const provider = playwright({ launchOptions: { executablePath: process.env.STORYBOOK_MCP_BROWSER } });
const browser = { enabled: true, headless: true, screenshotFailures: false, provider, instances: [{ browser: 'chromium' }] };

export default defineConfig({
  test: {
    projects: [{ extends: './vite.config.ts', plugins: [storybookTest()], test: { name: 'storybook', browser } }],
  },
});
