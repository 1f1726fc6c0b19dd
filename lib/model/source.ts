import type { Conversation } from '@/lib/conversation/conversation';
import type { ModelSourceKind } from '@/lib/conversation/tree';
import type { Keys, McpTokens } from '@/lib/protocol/credentials';
import type { JsonObject } from '@/lib/protocol/json';

export interface Fetch {
  (input: string | URL | Request, init?: RequestInit & { readonly json?: JsonObject }): Promise<Response>;
  /**
   * It is answered in this process, and takes the body as `json` in place of text. The messages then keep their
   * identity, and with it all that is already known of them.
   */
  readonly takesJson?: boolean;
}

/** Whatever answers `POST /v1/messages`. The loop cannot tell one from another. */
export interface ModelSource {
  readonly kind: ModelSourceKind;
  readonly fetch: Fetch;
  readonly baseUrl?: string;
  /** Absent where none is needed, or where the relay adds its own. */
  readonly apiKey?: string;
  readonly mcpTokens?: McpTokens;
  /** Sent with every request, by lower-case name. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Whatever else must be taken out of what comes back. */
  readonly otherKeys?: Keys;
}

/** Asked before each request, since a scenario and a written turn lie in the conversation and serve just one. */
export type ModelSourceFor = (conversation: Conversation) => ModelSource;
