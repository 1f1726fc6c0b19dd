import { stringifyJson, type Json } from '@/lib/protocol/json';
import { API_VERSION } from '@/lib/protocol/models';
import { builtInOf } from '@/lib/protocol/tools';
import { queue } from '@/lib/util/queue';
import { isCountable } from './countable';
import type { ModelSource } from './source';

/** Offering any tool at all adds instructions to the prompt. Counting beside this one leaves those out. */
const BASELINE_TOOL = { name: 'loopstep_baseline', input_schema: { type: 'object' } };

/** Asks the API what a tool adds to a request: once for each tool, and one request at a time. */
export class ToolTokenCounter {
  readonly #counts = new Map<string, Promise<number>>();
  readonly #inTurn = queue();

  constructor(private readonly source: () => Promise<ModelSource>) {}

  /** Throws where the API will not say, and asks again the next time. */
  async count(model: Json | undefined, definition: Json): Promise<number> {
    if (!isCountable(definition)) throw new Error('It does not count server tools.');
    const baseline = await this.#countWith(model, []);
    return (await this.#countWith(model, [definition])) - baseline;
  }

  #countWith(model: Json | undefined, tools: readonly Json[]): Promise<number> {
    const body = { model, tools: [BASELINE_TOOL, ...tools], messages: [{ role: 'user', content: 'Hello' }] };
    const key = stringifyJson(body);
    const known = this.#counts.get(key);
    if (known) return known;
    const count = this.#inTurn(async () => {
      const { countTokens } = await import('./client');
      const betas = tools.flatMap((tool) => builtInOf(tool)?.beta ?? []);
      return countTokens(await this.source(), { body, betas, version: API_VERSION });
    });
    this.#counts.set(key, count);
    count.catch(() => this.#counts.delete(key));
    return count;
  }
}
