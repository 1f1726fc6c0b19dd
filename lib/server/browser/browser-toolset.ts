import {
  BetaAbstractBrowserToolset20260801,
  UnavailableMemberError,
  type BetaBrowserMemberResult,
  type BetaBrowserNavigateResult,
  type BetaToolsetCallContext,
} from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { BetaBrowserMemberName } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Locator, Page, Request, Response } from 'playwright-core';
import * as z from 'zod';
import { sameJson } from '@/lib/protocol/json';
import { clipped } from '@/lib/tools/clip';
import { placeText } from '@/lib/tools/remote/marks';
import { clickMembers, commonMembers, DIRECTION, drag, holding, member, moveTo } from './actions';
import { perform, scroll, type Member } from './actions';
import { refusalOf, webAddress, type AllowedOrigins } from './origins';
import { findElements, pageText, readPage } from './read-page';
import type { Tab } from './tab';
import type { BrowserWindow } from './window';

const MAX_WAIT_SECONDS = 30;
const DEFAULT_NOTCHES = 3;
const MAX_OPTION_CHARACTERS = 5000;

const POINT = z.object({ type: z.literal('coordinate'), x: z.number(), y: z.number() });
const REF = z.object({ type: z.literal('ref'), ref: z.string() });
const TARGET = z.discriminatedUnion('type', [POINT, REF]);
const TAB = { tab_id: z.string().min(1) };

const MEMBERS: Partial<Record<BetaBrowserMemberName, Member<BetaBrowserMemberResult>>> = {
  ...commonMembers(MAX_WAIT_SECONDS),
  ...clickMembers((click) =>
    member({ target: TARGET, modifiers: z.string().nullish() }, async ({ target, modifiers }, { tab }) => {
      const place = await pointAt(tab, target);
      await holding(tab, modifiers, () => click(tab));
      return place;
    }),
  ),
  navigate: member({ url: z.string() }, ({ url }, { tab, browser }) =>
    navigate(tab.page, url, browser.origins),
  ),
  hover: member({ target: TARGET }, ({ target }, { tab }) => pointAt(tab, target)),
  mouse_move: member({ target: POINT }, ({ target }, { tab }) => moveTo(tab, target)),
  left_mouse_down: member({ target: POINT }, ({ target }, { tab }) =>
    moveTo(tab, target).then(() => tab.page.mouse.down()),
  ),
  left_mouse_up: member({ target: POINT }, ({ target }, { tab }) =>
    moveTo(tab, target).then(() => tab.page.mouse.up()),
  ),
  left_click_drag: member({ from: POINT, target: POINT }, ({ from, target }, { tab }) =>
    drag(tab, from, target),
  ),
  scroll: member(
    { target: POINT, scroll_direction: DIRECTION, scroll_amount: z.number().min(0).nullish() },
    async (input, { tab }) => {
      await moveTo(tab, input.target);
      await scroll(tab, input.scroll_direction, input.scroll_amount ?? DEFAULT_NOTCHES);
    },
  ),
  scroll_to: member({ target: REF }, async ({ target }, { tab }) =>
    (await tab.refs.find(target.ref)).element.scrollIntoViewIfNeeded(),
  ),
  form_input: member(
    { target: REF, value: z.union([z.string(), z.number(), z.boolean()]) },
    async ({ target, value }, { tab }) => setValue((await tab.refs.find(target.ref)).element, String(value)),
  ),
  read_page: member(
    {
      filter: z.enum(['all', 'interactive']).nullish(),
      depth: z.int().min(1).nullish(),
      ref: z.string().nullish(),
    },
    (input, { tab }) => readPage(tab, input),
  ),
  find: member({ query: z.string() }, ({ query }, { tab }) => findElements(tab, query)),
  get_page_text: member({}, (_input, { tab }) => pageText(tab)),
  new_tab: member({}, async (_input, { browser }) => browser.entryOf(await browser.open())),
  list_tabs: member({}, (_input, { browser }) => browser.entries()),
  switch_tab: member(TAB, (_input, { tab, browser }) =>
    browser.activate(tab).then(() => browser.entryOf(tab)),
  ),
  close_tab: member(TAB, (_input, { tab }) => tab.page.close()),
};

/** The members that are on by default. The SDK words their results and adds `browser_state`. */
export class BrowserToolset extends BetaAbstractBrowserToolset20260801 {
  constructor(private readonly browser: BrowserWindow) {
    super({ browserState: () => browser.report() });
  }

  protected override execute(
    { signal }: BetaToolsetCallContext,
    name: BetaBrowserMemberName,
    input: object,
  ): Promise<BetaBrowserMemberResult> {
    const run = MEMBERS[name];
    if (!run) throw new UnavailableMemberError(name, 'browser');
    return perform(run, input, this.browser, signal);
  }
}

/** For a reference, says where its element was, which is all that the timeline has to mark. */
async function pointAt(tab: Tab, target: z.output<typeof TARGET>): Promise<string | void> {
  if (target.type === 'coordinate') return moveTo(tab, target);
  const { element } = await tab.refs.find(target.ref);
  const box = await element.boundingBox();
  // Forced, so that a click lands on whatever covers the element, as a person's would.
  await element.hover({ force: true });
  const hasScrolled = !box || !sameJson(box, await element.boundingBox());
  if (hasScrolled) return `${target.ref} was scrolled into view.`;
  return placeText(target.ref, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
}

async function navigate(
  page: Page,
  address: string,
  origins: AllowedOrigins,
): Promise<BetaBrowserNavigateResult> {
  const admitted = (url: URL): string => {
    if (!origins.admits(url)) throw new Error(refusalOf(url.origin));
    return url.href;
  };
  const go = (): Promise<Response | null> => {
    if (address === 'back') return page.goBack();
    if (address === 'forward') return page.goForward();
    return address === 'reload' ? page.reload() : page.goto(admitted(webAddress(address)));
  };
  // A redirect may lead to the guard's refusal, which over https is only a failed tunnel.
  let lastHop: URL | undefined;
  const follow = (request: Request): void => {
    if (request.isNavigationRequest() && request.frame() === page.mainFrame())
      lastHop = new URL(request.url());
  };
  page.on('request', follow);
  const response = await go().finally(() => {
    page.off('request', follow);
    if (lastHop) admitted(lastHop);
  });
  return { url: page.url(), title: await page.title(), status: response?.status() };
}

async function setValue(element: Locator, value: string): Promise<void> {
  const type = await element.evaluate((node: HTMLInputElement) => node.getAttribute('role') ?? node.type);
  if (['checkbox', 'radio', 'switch'].includes(type)) await element.setChecked(value !== 'false');
  else if (await element.evaluate((node) => node.tagName === 'SELECT')) await choose(element, value);
  else await element.fill(value);
}

/** Playwright would wait for a missing option until its time ran out, and then not say why. */
async function choose(select: Locator, wanted: string): Promise<void> {
  const options = await select.evaluate((node: HTMLSelectElement) =>
    Array.from(node.options, ({ label, value }) => ({ label, value })),
  );
  const index = options.findIndex(({ label, value }) => value === wanted || label === wanted);
  if (index < 0) {
    const labels = clipped(options.map(({ label }) => label).join(', '), MAX_OPTION_CHARACTERS);
    throw new Error(`There is no option "${wanted}". The options are: ${labels}`);
  }
  await select.selectOption({ index });
}
