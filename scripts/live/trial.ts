// Holds what Loopstep believes against what an upstream does, within a dollar limit.
import { readApiError } from '@/lib/contract/api-error';
import { checkBody, isError } from '@/lib/contract/check';
import { exampleBody } from '@/lib/contract/examples';
import type { Finding, Rule } from '@/lib/contract/rule';
import { withSetup } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { requestBody } from '@/lib/conversation/setup';
import { responseOf, type Outcome } from '@/lib/conversation/tree';
import { dollarsFor } from '@/lib/experiments/ceiling';
import type { Example } from '@/lib/lessons/examples';
import { nextSetup } from '@/lib/loop/next-request';
import { Runner } from '@/lib/loop/runner';
import { sendRequest } from '@/lib/model/client';
import type { ModelSource } from '@/lib/model/source';
import { runShellJob } from '@/lib/platform/bash-node';
import { runMockJob } from '@/lib/platform/mock-node';
import type { Failure } from '@/lib/protocol/failure';
import { asNumber, type JsonObject } from '@/lib/protocol/json';
import { API_VERSION, DEFAULT_MODEL, modelFacts } from '@/lib/protocol/models';
import { costOf, estimateTokens } from '@/lib/protocol/usage';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import { createResultSources } from '@/lib/tools/sources';
import { CLAIMS } from './claims';

export interface Conclusion {
  /** `settles` is an answer to what the checker only warns of. `untried` says nothing either way. */
  readonly kind: 'agrees' | 'disagrees' | 'settles' | 'untried';
  readonly detail: string;
}

interface Probe {
  readonly body: JsonObject;
  readonly version: string;
  readonly findings: readonly Finding[];
}

export const CHEAPEST_MODEL = 'claude-haiku-5-5';
/** Room for what the API adds to a prompt: its instructions on tools, its own tools' definitions, search results. */
const ADDED_TOKENS = 20_000;
/** A rule's verdict is in the status, so one token will do. */
const LEAST = { model: CHEAPEST_MODEL, max_tokens: 1 };
const VERSIONS = [API_VERSION, '2023-06-01'];
const OVER_LIMIT: Conclusion = { kind: 'untried', detail: 'It could pass the dollar limit.' };

const resultSources = createResultSources({ runMockJob, sandbox: sandboxSources(runShellJob) });

/** Any other failure is about the account or the connection, and not about the request. */
const isRefusal = ({ status }: Failure): boolean => status === 400 || status === 404 || status === 413;

export class Trial {
  spent = 0;

  /** `model` stands in for the default model in the examples. */
  constructor(
    private readonly source: ModelSource,
    private readonly dollarLimit: number,
    private readonly model: string,
  ) {}

  async tryRule(rule: Rule): Promise<Conclusion> {
    const { body, version, findings } = probeFor(rule);
    if (!this.#affords(body)) return OVER_LIMIT;
    const outcome = await sendRequest(this.source, { body, version });
    this.#pay(body, outcome);
    const { failure } = outcome;
    if (failure && !isRefusal(failure)) return { kind: 'untried', detail: failure.message };

    const errors = findings.filter(isError);
    const isOpen = rule.severity !== 'advice';
    if (!failure) {
      if (errors[0])
        return { kind: 'disagrees', detail: `Accepted, though the checker says: ${errors[0].message}` };
      return { kind: isOpen ? 'settles' : 'agrees', detail: 'Accepted.' };
    }
    const detail = `Refused: ${failure.message}`;
    if (errors.length === 0) return { kind: isOpen ? 'settles' : 'disagrees', detail };
    const read = readApiError(failure.message).rules.map(({ id }) => id);
    const isMisread = read.length > 0 && !findings.some((finding) => read.includes(finding.rule));
    return isMisread
      ? { kind: 'disagrees', detail: `${detail} Loopstep reads that as ${read.join(' or ')}.` }
      : { kind: 'agrees', detail };
  }

  /** Runs the example only until it has shown what it claims. */
  async tryExample({ id, load }: Example): Promise<Conclusion> {
    const claim = CLAIMS[id];
    if (!claim) return { kind: 'untried', detail: 'No claim is written down for it.' };
    const start = withSetup(await load(), ({ params, ...setup }) => ({
      ...setup,
      params: { ...params, ...(params.model === DEFAULT_MODEL && { model: this.model }), ...claim.params },
    }));
    const runner = new Runner(start, { modelFor: () => this.source, resultSources });
    const responses: JsonObject[] = [];
    const halt = await runner.run(claim.requests, async (send) => {
      const body = requestBody(nextSetup(runner.conversation), historyOf(runner.conversation).messages);
      if (!this.#affords(body)) return { kind: 'stopped' };
      const failed = await send();
      const { tree } = runner.conversation;
      const exchange = tree.exchanges.at(-1);
      if (exchange) this.#pay(body, exchange);
      if (exchange && !failed) responses.push(responseOf(tree, exchange) ?? {});
      return failed ?? (claim.holds(responses) ? { kind: 'ended' } : undefined);
    });
    if (halt.kind === 'stopped') return OVER_LIMIT;
    if (halt.kind === 'failed')
      return { kind: isRefusal(halt.failure) ? 'disagrees' : 'untried', detail: halt.failure.message };
    return claim.holds(responses)
      ? { kind: 'agrees', detail: `Shows ${claim.shows}.` }
      : { kind: 'disagrees', detail: `Did not show ${claim.shows}.` };
  }

  #affords(body: JsonObject): boolean {
    return this.spent + ceilingOf(body) <= this.dollarLimit;
  }

  /** Throws where the key is refused, since nothing else can then be learnt. */
  #pay(body: JsonObject, { response, failure }: Outcome): void {
    if (failure?.status === 401) throw new Error(`The key was refused: ${failure.message}`);
    if (failure?.status) return;
    this.spent += (failure ? undefined : costOf(response)) ?? ceilingOf(body);
  }
}

function ceilingOf(body: JsonObject): number {
  const max_tokens = Math.min(asNumber(body.max_tokens), modelFacts(body.model)?.maxOutput ?? Infinity);
  return dollarsFor({ ...body, max_tokens }, 2 * estimateTokens(body) + ADDED_TOKENS);
}

/** The cheapest form of a rule's example that still breaks it and nothing more, with all that the checker finds. */
function probeFor(rule: Rule): Probe {
  const probe = (base: JsonObject, version: string): Probe => {
    const body = exampleBody({ ...base, ...rule.example });
    return { body, version, findings: checkBody(body, 'request', { version, betas: [] }, {}).findings };
  };
  const breaks = ({ findings }: Probe): boolean => findings.some((finding) => finding.rule === rule.id);
  const gist = ({ findings }: Probe): string =>
    findings.map((finding) => finding.rule + finding.severity).join();
  const version = VERSIONS.find((candidate) => breaks(probe({}, candidate))) ?? API_VERSION;
  const own = probe({}, version);
  const cheaper = [LEAST, { max_tokens: LEAST.max_tokens }].map((base) => probe(base, version));
  return cheaper.find((candidate) => gist(candidate) === gist(own)) ?? own;
}
