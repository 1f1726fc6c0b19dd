import { ToolError } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { ViewportSize } from 'playwright-core';
import type { ToolResult } from '@/lib/conversation/result-source';
import { asNumber, asObject, sameJson, type Json } from '@/lib/protocol/json';
import type { ToolsetName } from '@/lib/protocol/tools';
import { PRACTICE_ORIGIN } from '@/lib/local-api/remote-tools';
import { briefly } from './actions';
import { BrowserToolset } from './browser-toolset';
import { ComputerToolset } from './computer-toolset';
import { GUARD_HEADER, startGuard } from './guard';
import { launchChromium } from './launch';
import { webAddress, type AllowedOrigins } from './origins';
import { LOAD_LIMIT_MS } from './tab';
import { BrowserWindow } from './window';

interface BrowserCall {
  readonly toolset: ToolsetName;
  readonly member: string;
  readonly input: unknown;
  readonly viewport?: ViewportSize;
}

export interface ChromiumSession {
  run(call: BrowserCall, signal: AbortSignal): Promise<ToolResult>;
  /** What the user would do in the address bar. */
  show(address: string): Promise<void>;
  close(): Promise<void>;
}

const VIEWPORT = { width: 1024, height: 768 };
const ACTION_LIMIT_MS = 10_000;
const CALL_LIMIT_SECONDS = 45;
const IDLE_LIMIT_MS = 10 * 60_000;
const CLOSED = 'Chromium stopped answering or was closed during this call, and its pages are gone.';

/** One Chromium behind its guard, open at the practice site. It closes itself when it hangs or is left idle. */
export async function startChromium(origins: AllowedOrigins, onClosed: () => void): Promise<ChromiumSession> {
  const guard = await startGuard(origins);
  const chromium = await launchChromium(guard.address).catch((error: unknown) => {
    guard.close();
    throw new Error(briefly(error));
  });
  let isOpen = true;
  const close = (): Promise<void> => {
    isOpen = false;
    return chromium.close();
  };
  let timer: NodeJS.Timeout | undefined;
  const closeAfter = (ms: number): void => {
    clearTimeout(timer);
    if (isOpen) timer = setTimeout(() => void close(), ms);
  };
  chromium.on('disconnected', () => {
    isOpen = false;
    clearTimeout(timer);
    guard.close();
    onClosed();
  });
  closeAfter(CALL_LIMIT_SECONDS * 1000);

  const context = await chromium.newContext({ viewport: VIEWPORT, acceptDownloads: false });
  context.setDefaultTimeout(ACTION_LIMIT_MS);
  context.setDefaultNavigationTimeout(LOAD_LIMIT_MS);
  const browser = new BrowserWindow(context, origins);
  const toolsets = { browser: new BrowserToolset(browser), computer: new ComputerToolset(browser) };
  await (await browser.open()).page.goto(PRACTICE_ORIGIN);

  async function act(
    { toolset, member, input, viewport = VIEWPORT }: BrowserCall,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const toolUse = { type: 'tool_use', id: 'call', toolset_name: toolset, name: member, input } as const;
    try {
      const { page } = await browser.tab();
      if (!sameJson(page.viewportSize(), viewport)) await page.setViewportSize(viewport);
      return {
        content: (await toolsets[toolset].run(
          { toolUse, toolUseBlock: toolUse, signal },
          toolUse,
        )) as unknown as Json,
      };
    } catch (error) {
      return {
        content: error instanceof ToolError ? (error.content as Json) : briefly(error),
        isError: true,
      };
    }
  }

  return {
    close,
    async show(address) {
      closeAfter(IDLE_LIMIT_MS);
      const { page } = await browser.tab();
      const response = await page.goto(webAddress(address).href).catch((error: unknown) => {
        throw new Error(briefly(error));
      });
      if (await response?.headerValue(GUARD_HEADER)) throw new Error(await response?.text());
    },
    async run(call, signal) {
      closeAfter((CALL_LIMIT_SECONDS + Math.max(asNumber(asObject(call.input).duration), 0)) * 1000);
      const result = await act(call, signal).finally(() => closeAfter(IDLE_LIMIT_MS));
      return isOpen ? result : { content: CLOSED, isError: true };
    },
  };
}
