// What the page and the local server agree on about Chromium and tool servers.
import type { JsonObject } from '@/lib/protocol/json';

/** POST runs a call, and answers with a `ToolResult`. DELETE closes every Chromium. */
export const BROWSER_PATH = '/api/browser';
/** POST takes `{ conversation, url }`, allows the URL's origin and shows it in that conversation's Chromium. */
export const OPEN_PAGE_PATH = '/api/browser/page';
/** GET gives the `OriginLists`; POST and DELETE take `{ origin }`, and answer with the new ones. */
export const ORIGINS_PATH = '/api/browser/origins';
/**
 * GET gives each `ToolServerInfo`; with `?after=N`, once their `totalRevision` is no longer N. POST runs a call, and
 * answers with a `ToolResult`. Under a server's name, GET gives its `ToolListing` and DELETE restarts it.
 */
export const TOOL_SERVERS_PATH = '/api/tool-servers';

/** No such host exists: the guard in front of Chromium answers for it. */
export const PRACTICE_ORIGIN = 'http://practice.test';

export interface OriginLists {
  readonly allowed: readonly string[];
  /** The latest that a call or a page asked for in vain. */
  readonly refused: readonly string[];
}

export interface ToolListing {
  /** As tool definitions, under the server's own names. Beside an `error`, those of the last good version. */
  readonly tools: readonly JsonObject[];
  /** The names of those that a module defines but has no handler for. */
  readonly unhandled?: readonly string[];
  /** Why the server could not be asked, or the module could not be loaded. */
  readonly error?: string;
  /** Added by the route: the server's revision that this listing belongs to. */
  readonly revision?: number;
}

/** An MCP server, or a module under its path. */
export interface ToolServerInfo {
  readonly name: string;
  readonly isModule: boolean;
  /** Goes up whenever its listing or its code may have changed. */
  readonly revision: number;
}

export const totalRevision = (servers: readonly ToolServerInfo[]): number =>
  servers.reduce((sum, { revision }) => sum + revision, 0);
