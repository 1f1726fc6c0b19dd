import type { TreeBuilder } from '@/lib/conversation/builder';
import type { Branch, BranchId } from '@/lib/conversation/conversation';
import type { Exchange, ExchangeId, NodeId, SetupId, Stamp } from '@/lib/conversation/tree';
import { errorBody, failureFrom } from '@/lib/protocol/failure';
import type { JsonObject } from '@/lib/protocol/json';
import { estimateTokens } from '@/lib/protocol/usage';

export interface MadeUpCall {
  readonly name: string;
  readonly input: JsonObject;
  /** Given the call's id, for one that starts a sub-agent. */
  readonly run: (id: string) => { readonly content: string; readonly ms: number; readonly fails?: boolean };
}

const CACHE_LIFETIME_MS = 5 * 60_000;
const UNCACHED_TOKENS = 4;
const FIRST_TOKEN_MS = 1400;
const MS_PER_OUTPUT_TOKEN = 22;
const MS_PER_WRITTEN_TOKEN = 0.05;

/** Writes a recording of an agent that never ran. Its usage and times follow from the sizes of its messages. */
export class MadeUpAgent {
  branch: BranchId;
  readonly #setup: SetupId;
  #head: NodeId | null = null;
  #previous?: ExchangeId;
  #contextTokens: number;
  #cache = { tokens: 0, at: 0 };

  constructor(
    private readonly builder: TreeBuilder,
    private readonly request: JsonObject,
    branch: Pick<Branch, 'name' | 'parent' | 'startedBy'>,
    /** Its clock, in milliseconds since the epoch. */
    public now: number,
  ) {
    this.#setup = builder.addSetup(request);
    this.#contextTokens = estimateTokens(request);
    this.branch = builder.addBranch({ ...branch, head: null, setup: this.#setup });
  }

  prompt(text: string, afterMs = 0): void {
    this.now += afterMs;
    this.#append({ role: 'user', content: text }, [{ at: this.now }]);
  }

  /** One response, and the results of its calls, which run at the same time. */
  turn(text: string, ...calls: MadeUpCall[]): void {
    const name = `${this.branch}_${this.#head}`;
    const idOf = (index: number): string => `toolu_madeup_${name}${String.fromCharCode(97 + index)}`;
    const uses = calls.map(({ name, input }, index) => ({ type: 'tool_use', id: idOf(index), name, input }));
    this.#respond(`msg_madeup_${name}`, [...(text ? [{ type: 'text', text }] : []), ...uses]);
    if (calls.length === 0) return;

    const results = calls.map(({ run }, index) => run(idOf(index)));
    const stamps = results.map(({ ms }, from) => ({ from, at: this.now + ms }));
    const blocks = results.map(({ content, fails }, index) => ({
      type: 'tool_result',
      tool_use_id: idOf(index),
      content,
      ...(fails && { is_error: true }),
    }));
    this.now = Math.max(...stamps.map(({ at }) => at));
    this.#append({ role: 'user', content: blocks }, stamps);
  }

  /** A request that gets a 529, and the wait before it is sent again. */
  meetOverload(waitMs: number): void {
    const failure = failureFrom(errorBody(529, 'Overloaded'), 529);
    this.builder.addExchange({ ...this.#sent(FIRST_TOKEN_MS), failure });
    this.now += FIRST_TOKEN_MS + waitMs;
  }

  /** Starts the history again from a summary. The tools and the system prompt stay cached. */
  compact(summary: string): void {
    this.#head = null;
    this.#cache.tokens = this.#contextTokens = estimateTokens(this.request);
    const branch = { name: 'after compaction', parent: this.branch, head: null, setup: this.#setup };
    this.builder.current = this.branch = this.builder.addBranch(branch);
    this.prompt(summary);
  }

  #respond(id: string, content: JsonObject[]): void {
    const read = this.now - this.#cache.at > CACHE_LIFETIME_MS ? 0 : this.#cache.tokens;
    const [written, output] = [this.#contextTokens - read, estimateTokens(content)];
    const ms = Math.round(FIRST_TOKEN_MS + output * MS_PER_OUTPUT_TOKEN + written * MS_PER_WRITTEN_TOKEN);
    const response = {
      id,
      type: 'message',
      role: 'assistant',
      model: this.request.model,
      stop_reason: content.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn',
      usage: {
        input_tokens: UNCACHED_TOKENS,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens: output,
      },
    };
    const message = this.builder.addMessage({ role: 'assistant', content });
    const added = this.builder.addExchange(
      { ...this.#sent(ms), response },
      { message, stamps: [{ at: this.now + ms }] },
    );
    this.#cache = { tokens: this.#contextTokens, at: this.now };
    this.#previous = added.id;
    this.now += ms;
    this.#moveTo(added.end, output);
  }

  #sent(durationMs: number): Exchange {
    const place = { parent: this.#head, setup: this.#setup, previous: this.#previous };
    return { source: 'recording', startedAt: this.now, durationMs, ...place };
  }

  #append(message: JsonObject, stamps: Stamp[]): void {
    const node = { parent: this.#head, message: this.builder.addMessage(message), stamps };
    this.#moveTo(this.builder.addNode(node), estimateTokens(message));
  }

  #moveTo(head: NodeId | null, addedTokens: number): void {
    this.#head = head;
    this.#contextTokens += addedTokens;
    this.builder.changeBranch(this.branch, { head });
  }
}
