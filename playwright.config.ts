import { defineConfig } from '@playwright/test';
import { findChromium, QUIET_CHROMIUM_FLAGS } from './lib/server/chromium-path';

const port = Number(process.env.LOOPSTEP_TEST_PORT ?? 5668);

// Tests that need the launch token, flags or a key start a server of their own: see e2e/support/server.ts.
export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  retries: 0,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}`,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: await findChromium(), args: QUIET_CHROMIUM_FLAGS },
  },
  webServer: {
    command: `node --import tsx e2e/support/shared-server.ts ${port}`,
    port,
  },
});
