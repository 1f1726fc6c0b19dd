import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import { Refs } from './refs';

export const LOAD_LIMIT_MS = 15_000;

const TWO_FRAMES = 'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))';
const POLL_MS = 20;

export class Tab {
  readonly refs: Refs;
  /** Where the pointer was last moved to by coordinates. */
  pointer = { x: 0, y: 0 };
  readonly #devTools: Promise<CDPSession | undefined>;
  #isLoading = false;
  #popUp: Promise<unknown> | undefined;

  constructor(
    readonly id: string,
    readonly page: Page,
  ) {
    this.refs = new Refs(page);
    // A pop-up can be gone before it is watched.
    this.#devTools = this.#watch().catch(() => undefined);
  }

  /** Waits until what an action set off has loaded and been drawn. A load that takes too long is stopped. */
  async settle(): Promise<void> {
    const devTools = await this.#devTools;
    const limit = AbortSignal.timeout(LOAD_LIMIT_MS);
    const stop = (): void => void devTools?.send('Page.stopLoading').catch(() => {});
    limit.addEventListener('abort', stop);
    // This fails where the page is replaced meanwhile. Either way, the events below have arrived by its end.
    await devTools?.send('Runtime.evaluate', { expression: TWO_FRAMES, awaitPromise: true }).catch(() => {});
    while (this.#isLoading && !this.page.isClosed() && !limit.aborted) await sleep(POLL_MS);
    limit.removeEventListener('abort', stop);
    await this.#popUp;
  }

  /** Playwright's mouse and keyboard do not wait for the navigation that they cause, or tell of it. */
  async #watch(): Promise<CDPSession> {
    const devTools = await this.page.context().newCDPSession(this.page);
    const { frameTree } = await devTools.send('Page.getFrameTree');
    const setLoading = (frameId: string, isLoading: boolean): void => {
      if (frameId === frameTree.frame.id) this.#isLoading = isLoading;
    };
    devTools.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') setLoading(frameId, true);
    });
    devTools.on('Page.frameStoppedLoading', ({ frameId }) => setLoading(frameId, false));
    devTools.on('Page.windowOpen', () => {
      const opened = this.page.context().waitForEvent('page');
      this.#popUp = opened.then((page) => page.waitForLoadState()).catch(() => {});
    });
    await devTools.send('Page.enable');
    return devTools;
  }
}
