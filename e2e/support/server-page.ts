import { chromium, type Page } from 'playwright-core';
import { findChromium, QUIET_CHROMIUM_FLAGS } from '@/lib/server/chromium-path';

/** A new window spends about a second of CPU on Chromium's own address bar, which a timing must not count. */
const SETTLING_MS = 1500;

/** A first visit's page, for scripts that run outside Playwright's test runner. */
export async function withPage<Result>(visit: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({ executablePath: await findChromium(), args: QUIET_CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.waitForTimeout(SETTLING_MS);
    return await visit(page);
  } finally {
    await browser.close();
  }
}
