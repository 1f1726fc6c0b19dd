import type { Finding } from '@/lib/contract/rule';
import type { Arrival } from '@/lib/local-api/attach';
import type { SentRequest } from '@/lib/recording/format';
import { plural } from '@/lib/util/count';
import { tell } from './output';

const MOST_SHOWN = 20;

/** The contract errors in what a program sends. One that stays in a history is counted once. */
export class SentErrors {
  /** Loaded while the program starts. */
  readonly #checker = Promise.all([import('@/lib/contract/check'), import('./check-output')]);
  readonly #seen = new Set<string>();
  readonly #shown = new Map<number, Finding[]>();
  #checking: Promise<void> = Promise.resolve();

  check({ request, headers, endpoint }: SentRequest, { id, thread }: Arrival): void {
    if (endpoint || thread?.known === false) return;
    this.#checking = this.#checking.then(async () => {
      const [{ checkBody, isError }] = await this.#checker;
      for (const finding of checkBody(request, 'request', headers).findings.filter(isError)) {
        const name = [finding.rule, ...finding.path, finding.message].join(' ');
        if (!this.#seen.has(name) && this.#seen.add(name).size <= MOST_SHOWN)
          this.#shown.set(id, [...(this.#shown.get(id) ?? []), finding]);
      }
    });
  }

  async report(): Promise<void> {
    await this.#checking;
    const { size } = this.#seen;
    if (size === 0) return;
    const [, { describeFindings }] = await this.#checker;
    const shown = size > MOST_SHOWN ? ` The first ${MOST_SHOWN} follow.` : '';
    tell(`loopstep: what the program sent has ${plural(size, 'contract error')}.${shown}`);
    for (const [id, findings] of this.#shown)
      tell([`Request ${id}`, ...describeFindings(findings)].join('\n'));
  }
}
