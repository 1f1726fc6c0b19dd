// What the two toolsets have in common: a pointer, a keyboard and a picture of the viewport.
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { ToolError, type BetaScreenshotResult } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import * as z from 'zod';
import { messageOf } from '@/lib/protocol/failure';
import type { Point } from '@/lib/tools/remote/marks';
import { checked } from '../checked';
import { keysOf } from './keys';
import type { Tab } from './tab';
import type { BrowserWindow } from './window';

interface Scene {
  readonly tab: Tab;
  readonly browser: BrowserWindow;
  readonly signal: AbortSignal | undefined;
}

export type Member<Result> = (input: unknown, scene: Scene) => Promise<Result>;

const NOTCH_PIXELS = 100;
const DRAG_STEPS = 8;
const SCROLL_SIGNS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

export const DIRECTION = z.enum(['up', 'down', 'left', 'right']);

/** The SDK hands on a call's input unchecked. */
export function member<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  act: (input: z.output<z.ZodObject<Shape>>, scene: Scene) => Promise<Result>,
): Member<Result> {
  return async (input, scene) => act(checked(z.object(shape), input), scene);
}

/** Runs a member on the tab that its input names, and waits for the page to come to rest. */
export async function perform<Result>(
  run: Member<Result>,
  input: object,
  browser: BrowserWindow,
  signal?: AbortSignal | null,
): Promise<Result> {
  try {
    const tab = await browser.tab((input as { tab_id?: string }).tab_id);
    return await run(input, { tab, browser, signal: signal ?? undefined }).finally(() => tab.settle());
  } catch (error) {
    throw new ToolError(briefly(error));
  }
}

/** Playwright's errors open with the name of its method, and end with a long log. */
export function briefly(error: unknown): string {
  const [line = ''] = stripVTControlCharacters(messageOf(error)).split('\n');
  return line.replace(/^(page|locator|keyboard|mouse|browserType)\.\w+: (Error: )?/, '');
}

export async function moveTo(tab: Tab, { x, y }: Point, steps = 1): Promise<void> {
  const { width = 0, height = 0 } = tab.page.viewportSize() ?? {};
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw new Error(`(${x}, ${y}) is outside the screen, which is ${width} by ${height}.`);
  }
  await tab.page.mouse.move(x, y, { steps });
  tab.pointer = { x, y };
}

export async function holding(
  { page }: Tab,
  chord: string | null | undefined,
  act?: () => Promise<void>,
): Promise<void> {
  const held: string[] = [];
  try {
    for (const key of keysOf(chord)) {
      await page.keyboard.down(key);
      held.unshift(key);
    }
    await act?.();
  } finally {
    for (const key of held) await page.keyboard.up(key);
  }
}

export async function drag(tab: Tab, from: Point, to: Point): Promise<void> {
  await moveTo(tab, from);
  await tab.page.mouse.down();
  await moveTo(tab, to, DRAG_STEPS).finally(() => tab.page.mouse.up());
}

export function scroll({ page }: Tab, direction: z.output<typeof DIRECTION>, notches: number): Promise<void> {
  const [across, down] = SCROLL_SIGNS[direction];
  return page.mouse.wheel(across * notches * NOTCH_PIXELS, down * notches * NOTCH_PIXELS);
}

type Click = (tab: Tab) => Promise<void>;
type ClickName = `${'left' | 'right' | 'middle' | 'double' | 'triple'}_click`;

/** The five clicks. Each toolset has its own way to say where. */
export function clickMembers<Result>(
  aimed: (click: Click) => Member<Result>,
): Record<ClickName, Member<Result>> {
  const click = (button: 'left' | 'right' | 'middle', times: number): Member<Result> =>
    aimed(async ({ page }) => {
      for (let clickCount = 1; clickCount <= times; clickCount++) {
        await page.mouse.down({ button, clickCount });
        await page.mouse.up({ button, clickCount });
      }
    });
  return {
    left_click: click('left', 1),
    right_click: click('right', 1),
    middle_click: click('middle', 1),
    double_click: click('left', 2),
    triple_click: click('left', 3),
  };
}

type CommonMembers = Record<'screenshot' | 'zoom', Member<BetaScreenshotResult>> &
  Record<'type' | 'key' | 'hold_key' | 'wait', Member<void>>;

export function commonMembers(maxSeconds: number): CommonMembers {
  const duration = z.number().min(0).max(maxSeconds);
  const text = z.string().min(1);
  return {
    screenshot: member({}, async (_input, { tab }) => ({
      data: (await tab.page.screenshot()).toString('base64'),
    })),
    zoom: member(
      { region: z.tuple([z.number(), z.number(), z.number(), z.number()]) },
      ({ region }, { tab }) => zoom(tab, region),
    ),
    type: member({ text: z.string() }, (input, { tab }) => tab.page.keyboard.type(input.text)),
    key: member({ text, repeat: z.int().min(1).max(100).nullish() }, async (input, { tab }) => {
      const chords = input.text.trim().split(/\s+/);
      for (let round = 0; round < (input.repeat ?? 1); round++) {
        for (const chord of chords) await holding(tab, chord);
      }
    }),
    hold_key: member({ text, duration }, (input, { tab, signal }) =>
      holding(tab, input.text, () => sleep(input.duration * 1000, undefined, { signal })),
    ),
    wait: member({ duration }, (input, { signal }) => sleep(input.duration * 1000, undefined, { signal })),
  };
}

/** The region is drawn afresh at up to the size of the viewport, so small text becomes legible. */
async function zoom(
  { page }: Tab,
  [x0, y0, x1, y1]: [number, number, number, number],
): Promise<BetaScreenshotResult> {
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  if (x0 < 0 || y0 < 0 || x1 - x0 < 1 || y1 - y0 < 1 || x1 > width || y1 > height) {
    throw new Error(`The region must be [x0, y0, x1, y1] within the screen, which is ${width} by ${height}.`);
  }
  const devTools = await page.context().newCDPSession(page);
  try {
    const { pageX, pageY } = (await devTools.send('Page.getLayoutMetrics')).cssVisualViewport;
    const scale = Math.min(width / (x1 - x0), height / (y1 - y0));
    const clip = { x: pageX + x0, y: pageY + y0, width: x1 - x0, height: y1 - y0, scale };
    return await devTools.send('Page.captureScreenshot', { clip });
  } finally {
    await devTools.detach();
  }
}
