import type { Gate } from '@/lib/loop/loop';
import type { Failure } from '@/lib/protocol/failure';

/** Seconds before each further attempt, where the API names no wait. */
const BACKOFF = [0.5, 1, 2];
/** A rate limit that names its wait is expected in a large suite, and earns more patience. */
const MOST_ASKED_FOR = 6;
/** A longer wait means a quota that is used up. */
const LONGEST_WAIT_SECONDS = 300;

const PASSING_TYPES = new Set([
  'api_error',
  'connection_error',
  'overloaded_error',
  'rate_limit_error',
  'stream_cut',
]);

/** The statuses are those that the official SDK tries again. */
const mayPass = ({ status, type, shouldRetry }: Failure): boolean =>
  shouldRetry ??
  (status === undefined ? PASSING_TYPES.has(type) : status >= 500 || [408, 409, 429].includes(status));

function secondsBeforeRetry(failure: Failure, retried: number): number | undefined {
  const asked = failure.retryAfterSeconds;
  if (!mayPass(failure)) return undefined;
  if (asked === undefined) return BACKOFF[retried];
  return retried < MOST_ASKED_FOR && asked <= LONGEST_WAIT_SECONDS ? asked : undefined;
}

/** Sends failed requests again. A `retry-after` is about the key, so it holds back every run that shares this. */
export class Retries {
  #notBefore = 0;

  constructor(
    private readonly signal: AbortSignal,
    private readonly onWait?: (seconds: number, reason: string) => void,
  ) {}

  /** Each attempt goes through `gate`, and together they count as one of the run's requests. */
  around(gate: Gate): Gate {
    return async (send) => {
      for (let retried = 0; ; retried++) {
        const halt = await gate(send);
        if (halt?.kind !== 'failed') return halt;
        const seconds = secondsBeforeRetry(halt.failure, retried);
        if (seconds === undefined) return halt;
        const until = Date.now() + seconds * 1000;
        if (halt.failure.retryAfterSeconds) this.#notBefore = Math.max(this.#notBefore, until);
        this.onWait?.(seconds, halt.failure.type);
        await this.#waitUntil(() => until);
      }
    };
  }

  /** Resolves once the API is willing to hear from us again, or the suite is stopped. */
  clearance(): Promise<void> {
    return this.#waitUntil(() => this.#notBefore);
  }

  async #waitUntil(time: () => number): Promise<void> {
    while (Date.now() < time() && !this.signal.aborted) {
      const stop = AbortSignal.any([this.signal]);
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, time() - Date.now());
        stop.addEventListener('abort', () => resolve(clearTimeout(timer)));
      });
    }
  }
}
