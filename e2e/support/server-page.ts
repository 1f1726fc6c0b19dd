import { chromium, type Page } from 'playwright-core';
import { findChromium, QUIET_CHROMIUM_FLAGS } from '@/lib/server/chromium-path';

/** A first visit's page, for scripts that run outside Playwright's test runner. */
export async function withPage<Result>(visit: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({ executablePath: await findChromium(), args: QUIET_CHROMIUM_FLAGS });
  try {
    return await visit(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  } finally {
    await browser.close();
  }
}
