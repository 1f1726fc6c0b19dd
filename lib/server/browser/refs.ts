import type { Locator, Page } from 'playwright-core';

/** Names a page's elements `ref_1`, `ref_2`… in the order in which they are first shown to the model. */
export class Refs {
  /** By Playwright's own reference. */
  readonly #names = new Map<string, string>();

  constructor(private readonly page: Page) {
    page.on('domcontentloaded', () => this.#names.clear());
  }

  nameOf(ariaRef: string): string {
    const name = this.#names.get(ariaRef) ?? `ref_${this.#names.size + 1}`;
    this.#names.set(ariaRef, name);
    return name;
  }

  async find(name: string): Promise<{ ariaRef: string; element: Locator }> {
    const [ariaRef] = [...this.#names].find(([, other]) => other === name) ?? [];
    const element = ariaRef && this.page.getByRef(ariaRef);
    if (ariaRef && element && (await element.count().catch(() => 0)) > 0) return { ariaRef, element };
    throw new Error(`${name} is not on this page. Call read_page or find for fresh references.`);
  }
}
