import type { BetaBrowserState } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { BrowserContext, Page } from 'playwright-core';
import type { AllowedOrigins } from './origins';
import { Tab } from './tab';

type TabEntry = BetaBrowserState['tabs'][number];

const MAX_TABS = 20;
const MAX_CHANGES = 50;

/** The tabs of one Chromium, and what has happened to them since the model last heard. */
export class BrowserWindow {
  readonly #tabs = new Map<string, Tab>();
  readonly #changes: NonNullable<BetaBrowserState['state_changes']> = [];
  #activeId = '';
  #tabCount = 0;
  #downloadCount = 0;

  constructor(
    private readonly context: BrowserContext,
    readonly origins: AllowedOrigins,
  ) {
    context.on('page', (page) => this.#adopt(page));
    context.on('dialog', (dialog) => {
      this.#changes.push({ type: 'dialog_dismissed', kind: dialog.type(), message: dialog.message() });
      // To dismiss "Leave this page?" would be to stay on it for ever.
      (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
    // The guard does the refusing. This only tells the model and the user of it.
    context.on('request', (request) => {
      const isAdmitted = origins.admits(new URL(request.url()));
      if (!isAdmitted && request.isNavigationRequest()) this.#changes.push({ type: 'navigation_refused' });
    });
  }

  /** By default the active one, which is opened if there is none. */
  async tab(id?: string | null): Promise<Tab> {
    if (!id && this.#tabs.size === 0) return this.open();
    const tab = this.#tabs.get(id || this.#activeId);
    if (!tab) throw new Error(`There is no tab ${id}. Call list_tabs to see those that are open.`);
    return tab;
  }

  async open(): Promise<Tab> {
    if (this.#tabs.size >= MAX_TABS)
      throw new Error(`At most ${MAX_TABS} tabs can be open. Close one first.`);
    await this.context.newPage();
    return this.tab(this.#activeId);
  }

  async activate({ id, page }: Tab): Promise<void> {
    this.#activeId = id;
    await page.bringToFront();
  }

  async entryOf({ id, page }: Tab): Promise<TabEntry> {
    const title = await page.title().catch(() => '');
    return { tab_id: id, title, url: page.url(), ...(id === this.#activeId && { active: true }) };
  }

  entries(): Promise<TabEntry[]> {
    return Promise.all(Array.from(this.#tabs.values(), (tab) => this.entryOf(tab)));
  }

  async report(): Promise<BetaBrowserState> {
    return { tabs: await this.entries(), state_changes: this.#changes.splice(0).slice(-MAX_CHANGES) };
  }

  #adopt(page: Page): void {
    if (this.#tabs.size >= MAX_TABS) return void page.close().catch(() => {});
    const id = `tab_${++this.#tabCount}`;
    this.#tabs.set(id, new Tab(id, page));
    this.#activeId = id;
    if (this.#tabCount > 1) this.#changes.push({ type: 'tab_opened', tab_id: id });
    page.on('close', () => {
      this.#tabs.delete(id);
      if (this.#activeId === id) this.#activeId = [...this.#tabs.keys()].at(-1) ?? '';
    });
    // With a listener, Playwright keeps the system's file dialog shut.
    page.on('filechooser', () => {});
    page.on('download', (download) => {
      const download_id = `download_${++this.#downloadCount}`;
      const error = 'Loopstep does not save downloads.';
      this.#changes.push({ type: 'download_failed', download_id, url: download.url(), error });
    });
  }
}
