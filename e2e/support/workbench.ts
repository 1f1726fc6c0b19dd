import { expect, test as base, type Locator, type Page } from '@playwright/test';

/** The workbench as a user meets it. */
export class Workbench {
  readonly timeline: Locator;
  readonly inspector: Locator;
  /** The phase that the strip above the timeline has lit. */
  readonly phase: Locator;

  constructor(readonly page: Page) {
    this.timeline = page.getByRole('region', { name: 'Timeline' });
    this.inspector = page.getByRole('region', { name: 'Inspector' });
    this.phase = page.locator('[aria-current=step]');
  }

  button = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true });
  /** The blocks of this type that are in the history and in view. */
  blocks = (type: string) => this.timeline.locator(`[data-block="${type}"][data-path]`);
  resultField = (tool: string) => this.page.getByRole('textbox', { name: `Result of ${tool}` });

  async open(url = '/') {
    await this.page.goto(url);
    await expect(this.button('Step')).toBeVisible();
  }

  /** Presses a button, and waits out the Step or Run that it begins, for as long as the test may take. */
  async press(name: string | RegExp) {
    await this.button(name).first().click();
    await this.button('Run').waitFor();
  }

  async openFromList(title: string | RegExp) {
    await this.button(/^Conversations:/).click();
    await this.page.locator(':popover-open [data-item]').filter({ hasText: title }).last().click();
    await expect(this.page.locator('[popover=auto]:popover-open')).toHaveCount(0);
  }

  async openExample(title: string) {
    await this.openFromList(title);
    await expect(this.button(`Conversations: ${title}`)).toBeVisible();
  }

  async chooseSource(name: 'Claude API' | 'You' | 'Replay' | 'Simulator', key?: string) {
    await this.button(/^Model source:/).click();
    await this.page
      .locator(':popover-open')
      .getByRole('button', { name: new RegExp(`^${name}`) })
      .click();
    if (key) await this.page.getByLabel('API key').fill(key);
    if (name === 'Claude API') await this.page.keyboard.press('Escape');
  }

  async playNext(scenario: string) {
    await this.button(/^Model source:/).click();
    await this.page.getByLabel('Next response').selectOption(scenario);
    await this.page.keyboard.press('Escape');
  }

  async say(text: string) {
    await this.page.getByRole('textbox', { name: 'User message' }).fill(text);
    await this.press('Send');
  }

  /** The URL names a conversation only once it is whole and handed to the library. */
  conversationInUrl = () => new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get('conversation');

  /** Drops a trace, and waits until it is read and saved. It shows sooner, but the end of a reading ends a Step. */
  async openTrace(name: string, text: string) {
    const before = this.conversationInUrl();
    await this.drop(name, text);
    await expect.poll(() => this.conversationInUrl() ?? before).not.toBe(before);
    await expect(this.page.getByRole('progressbar', { name: 'Share read' })).toHaveCount(0);
    await this.saved();
  }

  /** Drops a file on the page, or on a part of it that takes files, and waits for nothing. */
  async drop(name: string, text: string, target = this.timeline) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await target.dispatchEvent('drop', { dataTransfer });
  }

  async openExport(tab: string) {
    if (!(await this.page.getByRole('dialog').isVisible())) await this.button('Export').click();
    await this.page.getByRole('dialog').getByRole('tab', { name: tab, exact: true }).click();
  }

  /** Opens Share if no dialog is open, and gives the link once there is one. */
  async sharedLink() {
    if (!(await this.page.getByRole('dialog').isVisible())) await this.button('Share').click();
    return this.page.getByRole('textbox', { name: 'Link' }).inputValue();
  }

  /** Gives the path of the file that the button saves. */
  async download(button: string | RegExp = /^(Download|Back up all \d+ branches)$/) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    return file.path();
  }

  /** Gives a function that crashes the tab's process, so that no handler runs. It works on a busy page too. */
  async killer() {
    const devtools = await this.page.context().newCDPSession(this.page);
    return async () => {
      const crashed = this.page.waitForEvent('crash');
      devtools.send('Page.crash').catch(() => undefined);
      await crashed;
    };
  }

  async saved() {
    await expect(this.page.locator('[data-save-status]')).toHaveText('Saved');
  }

  async reload() {
    await this.saved();
    await this.page.reload();
    await expect(this.button('Step')).toBeVisible();
  }

  /** Everything that the origin has stored, as text. */
  async everythingStored() {
    const state = await this.page.context().storageState({ indexedDB: true });
    // The mark of a conversation that has just opened comes and goes with time.
    for (const origin of state.origins)
      origin.localStorage = origin.localStorage.filter(({ name }) => !name.startsWith('loopstep:opening:'));
    const session = await this.page.evaluate(() => JSON.stringify(sessionStorage));
    return JSON.stringify(state) + session + this.page.url();
  }
}

/** Before a page opens. One that is never idle fetches nothing ahead but Export. */
export const keepFromIdling = (page: Page) =>
  page.addInitScript(() => (window.requestIdleCallback = () => 0));

/** Opens the first visit's page, and fails on any uncaught error or breach of the security policy. */
export const test = base.extend<{ bench: Workbench }>({
  bench: async ({ page }, provide) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    const bench = new Workbench(page);
    await bench.open();
    await provide(bench);
    expect(faults).toEqual([]);
  },
});
