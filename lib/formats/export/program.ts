import { checkRequest } from '@/lib/contract/check';
import { fork } from '@/lib/conversation/branches';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { enabledTools, type ToolEntry } from '@/lib/conversation/setup';
import { nextSetup } from '@/lib/loop/next-request';
import { isBlock, isFailedResult, textOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { isPrompt, type Pairing } from '@/lib/protocol/pairing';
import {
  isCallTo,
  kindOf,
  labelOf,
  notExecutedText,
  providesCodeExecution,
  toolsetNameOf,
} from '@/lib/protocol/tools';
import { namer } from './literal';
import { requestToExport } from './request';
import { shapeOf, type Shape } from './shape';

export interface Handler {
  /** The tool's `name`, or a toolset's `toolset_name`. */
  readonly tool: string;
  /** What to build its identifiers from. */
  readonly words: readonly string[];
  readonly input: Shape;
  readonly isToolset: boolean;
  /** What it returns until the user writes it: a result from the conversation, or from its mock. */
  readonly sample?: string;
}

/** What an exported loop is made of, in any language. */
export interface Program {
  /** The request less its messages and tools. */
  readonly params: JsonObject;
  readonly tools: readonly Json[];
  readonly messages: readonly Json[];
  /** The content of each later user message, to be sent when the turn before it has ended. */
  readonly followUps: readonly Json[];
  /** Why the history is not kept, as the lines of a comment. */
  readonly notes: readonly string[];
  readonly betas: readonly string[];
  readonly version: string;
  readonly handlers: readonly Handler[];
  /** A shell, files or a screen are acted on, so a turn's calls run one after another. */
  readonly inOrder: boolean;
  readonly hasToolset: boolean;
  /** By toolset, the result of a call that follows a failure. */
  readonly notExecuted: JsonObject;
  readonly hasContainer: boolean;
  readonly hasResumption: boolean;
}

const LONGEST_SAMPLE = 2000;

const STARTS_OVER = [
  'This starts again from the first prompt, since the API would refuse the thinking or the search results',
  'that the simulator made up.',
];

/** The loop starts with the request that is due. Where none is, it starts again from the latest prompt. */
export function programOf(conversation: Conversation): Program {
  const start = withoutSimulated(conversation);
  const request = requestToExport(start, isPrompt);
  const { messages, tools, stream, ...params } = request.body;
  const clientTools = enabledTools(branchOf(conversation).setup).filter(
    ({ definition }) => kindOf(definition) !== 'server',
  );
  const wordsFor = namer();
  const handlers = clientTools.map((tool) => ({
    tool: labelOf(tool.definition),
    words: wordsFor(labelOf(tool.definition)),
    input: shapeOf(asObject(tool.definition).input_schema ?? { type: 'object' }),
    isToolset: toolsetNameOf(tool.definition) !== undefined,
    sample: sampleResult(tool, historyOf(conversation).pairing),
  }));
  return {
    params,
    tools: asList(tools),
    messages: asList(messages),
    followUps: promptsAfter(conversation, asList(messages).length),
    notes: start === conversation ? [] : STARTS_OVER,
    betas: request.betas ?? [],
    version: asString(request.version),
    handlers,
    inOrder: clientTools.some(({ definition }) => kindOf(definition) === 'anthropic-schema'),
    hasToolset: handlers.some(({ isToolset }) => isToolset),
    notExecuted: Object.fromEntries(
      handlers.filter(({ isToolset }) => isToolset).map(({ tool }) => [tool, notExecutedText(tool)]),
    ),
    hasContainer: asList(tools).some(providesCodeExecution),
    hasResumption: isObject(params.resumption),
  };
}

/** The API refuses thinking, search results and containers that the simulator made up, so the loop starts over. */
function withoutSimulated(conversation: Conversation): Conversation {
  const { messages, pairing } = historyOf(conversation);
  const { findings } = checkRequest(nextSetup(conversation), messages, 'record', {});
  if (!findings.some(({ rule }) => rule === 'simulated-content')) return conversation;
  return fork(
    conversation,
    pairing.entries.findIndex(({ role }) => role === 'assistant'),
  );
}

/** With the one that is typed and not yet sent. Results are left out, since the program will make its own calls. */
function promptsAfter(conversation: Conversation, length: number): Json[] {
  const { entries } = historyOf(conversation).pairing;
  const { prompt = '' } = branchOf(conversation);
  const sent = entries.slice(length).flatMap(({ role, message }) => {
    const { content } = asObject(message);
    const said = isList(content)
      ? content.filter((block) => !isBlock(block, 'tool_result'))
      : asString(content);
    return role === 'user' && said.length > 0 ? [said] : [];
  });
  return entries.length > 0 && prompt.trim() ? [...sent, prompt] : sent;
}

function sampleResult({ definition, source }: ToolEntry, pairing: Pairing): string | undefined {
  const recorded = pairing.entries
    .flatMap((entry) => entry.results)
    .filter(
      ({ call, block }) =>
        call && isCallTo(call.block, definition) && !isFailedResult(block) && block.status !== 'running',
    )
    .map(({ block }) => block.content);
  const mocked = (source?.rules ?? [])
    .flatMap((rule) => rule.replies)
    .flatMap((reply) => (reply.kind === 'fixed' && !reply.output.isError ? [reply.output.content] : []));
  return [...recorded.reverse(), ...mocked].map(textOf).find((text) => text && text.length <= LONGEST_SAMPLE);
}
