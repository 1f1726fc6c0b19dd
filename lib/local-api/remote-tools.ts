// What the page and the local server agree on about Chromium and MCP.
import type { JsonObject } from '@/lib/protocol/json';

/** POST runs a call, and answers with a `ToolResult`. DELETE closes every Chromium. */
export const BROWSER_PATH = '/api/browser';
/** POST takes `{ conversation, url }`, allows the URL's origin and shows it in that conversation's Chromium. */
export const OPEN_PAGE_PATH = '/api/browser/page';
/** GET gives the `OriginLists`; POST and DELETE take `{ origin }`, and answer with the new ones. */
export const ORIGINS_PATH = '/api/browser/origins';
/** GET gives the servers' names, and under a name its `McpListing`. POST runs a call, and answers with a `ToolResult`. */
export const MCP_PATH = '/api/mcp';

/** No such host exists: the guard in front of Chromium answers for it. */
export const PRACTICE_ORIGIN = 'http://practice.test';

export interface OriginLists {
  readonly allowed: readonly string[];
  /** The latest that a call or a page asked for in vain. */
  readonly refused: readonly string[];
}

export interface McpListing {
  /** As tool definitions, under the server's own names. */
  readonly tools: readonly JsonObject[];
  /** Why the server could not be asked. */
  readonly error?: string;
}
