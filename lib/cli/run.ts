import { withTools } from '@/lib/authoring/tool-list';
import { mendForLive } from '@/lib/contract/live';
import { dotted } from '@/lib/contract/path';
import { fork } from '@/lib/conversation/branches';
import { branchOf, withSetup, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor, type ToolEntry } from '@/lib/conversation/setup';
import { toRequestLine } from '@/lib/formats/body';
import { readConversations } from '@/lib/formats/read';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import type { Halt } from '@/lib/loop/loop';
import { earlyStopOf, nextStep } from '@/lib/loop/next-step';
import { acceptDrafts } from '@/lib/loop/prompt';
import { Runner } from '@/lib/loop/runner';
import { simulatorSource } from '@/lib/simulator';
import { runShellJob } from '@/lib/platform/bash-node';
import { runMockJob } from '@/lib/platform/mock-node';
import { isPrompt, type Call } from '@/lib/protocol/pairing';
import t from '@/lib/messages/en/steps';
import { knownStopReason } from '@/lib/protocol/stop-reasons';
import { labelOf } from '@/lib/protocol/tools';
import { resultSourceKindOf } from '@/lib/tools/kinds';
import { answeredBy, missingFrom, nameOf, withOfferedDefinitions } from '@/lib/tools/remote/offered';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import { createResultSources } from '@/lib/tools/sources';
import { apiSourceFromEnvironment } from './api-settings';
import { EXIT, oneOf, parseFlags, UsageError, wholeNumber, type Command } from './command';
import { openInputs } from './inputs';
import { print, tell } from './output';
import { openOwnTools, OWN_TOOL_FLAGS } from './own-tools';
import { describeSpending } from './prices';

const runCommand: Command = async (args) => {
  const { values, positionals } = parseFlags(args, {
    source: { type: 'string', default: 'simulator' },
    'max-iterations': { type: 'string', default: String(DEFAULT_REQUEST_LIMIT) },
    restart: { type: 'boolean' },
    'as-is': { type: 'boolean' },
    tools: { type: 'string', multiple: true, default: [] },
    ...OWN_TOOL_FLAGS,
  });
  const [path] = positionals;
  if (path === undefined || positionals.length > 1) throw new UsageError('Name one file to run.');
  const limit = wholeNumber('max-iterations', values['max-iterations'], 1);
  const api =
    oneOf('source', values.source, ['simulator', 'api']) === 'api' ? apiSourceFromEnvironment() : undefined;
  const { conversations, notes } = await readConversations(await openInputs(path), { whole: true });
  for (const note of notes) tell(note);
  if (!api) tell('Responses come from the simulator, not from Claude.');

  const own = await openOwnTools(values);
  const resultSources = createResultSources({
    runMockJob,
    sandbox: sandboxSources(runShellJob),
    ...own.sources,
  });
  const sources = { modelFor: api ? () => api : simulatorSource, resultSources };
  const interrupt = new AbortController();
  const stop = (): void => interrupt.abort();
  let failed = false;
  try {
    const fromModules = (await Promise.all(values.tools.map(own.moduleTools))).flat();
    const fromMcp = await own.mcpTools();
    process.once('SIGINT', stop).once('SIGTERM', stop);
    for (const conversation of conversations) {
      const placed = values.restart ? atLatestPrompt(conversation) : conversation;
      const asked = acceptDrafts(withOwnTools(placed, fromModules, fromMcp));
      const start = api && !values['as-is'] ? mended(asked) : asked;
      if (nextStep(start).kind === 'ask-user')
        tell(
          'Nothing to run: no request is due and no call is waiting. --restart runs the latest prompt again.',
        );
      const runner = new Runner(start, sources, interrupt.signal);
      const failure = failureOf(await runner.run(limit), runner.conversation);
      print(toRequestLine(runner.conversation));
      if (api) tell(describeSpending(runner.conversation.tree.exchanges.slice(start.tree.exchanges.length)));
      if (failure) tell(conversations.length > 1 ? `"${conversation.title}": ${failure}` : failure);
      failed ||= failure !== undefined;
    }
  } finally {
    await own.close();
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
  return failed ? EXIT.failed : EXIT.fine;
};

export default runCommand;

/** A module defines its tools as well as answering them. MCP servers define tools only for a file that has none. */
function withOwnTools(
  conversation: Conversation,
  fromModules: readonly ToolEntry[],
  fromMcp: readonly ToolEntry[],
): Conversation {
  const offered = [...fromModules, ...fromMcp];
  if (offered.length === 0) return conversation;
  return withSetup(conversation, (setup) => {
    const kept = withOfferedDefinitions(answeredBy(setup.tools, offered), fromModules);
    const defined = [...kept, ...missingFrom(kept, fromModules)];
    for (const tool of kept)
      if (resultSourceKindOf(tool) === 'mock' && offered.some((offer) => nameOf(offer) === nameOf(tool)))
        tell(`${nameOf(tool)} has a mock, which answers in place of the real tool.`);
    return withTools(setup, kept.length > 0 ? defined : [...defined, ...missingFrom(defined, fromMcp)]);
  });
}

function mended(original: Conversation): Conversation {
  const { conversation, changes } = mendForLive(original);
  if (changes.length > 0)
    tell('The API would refuse this as it is, so it is mended first. --as-is sends it unchanged.');
  for (const { path, fix } of changes) tell(`  ${dotted(path)}: ${fix.title}.`);
  return conversation;
}

function atLatestPrompt(conversation: Conversation): Conversation {
  const prompt = historyOf(conversation).pairing.entries.findLast(isPrompt);
  return prompt ? fork(conversation, prompt.index + 1) : conversation;
}

function failureOf(halt: Halt, conversation: Conversation): string | undefined {
  switch (halt.kind) {
    case 'waiting':
      return [...new Set(halt.calls.map((call) => whyUnanswered(call, conversation)))].join('\n');
    case 'failed':
      return `The request failed: ${halt.failure.type}: ${halt.failure.message}`;
    case 'limit':
      return `The loop had not ended at --max-iterations ${halt.requests}.`;
    case 'stopped':
    case 'breakpoint':
      return 'The run was interrupted.';
    case 'ended': {
      const reason = earlyStopOf(conversation);
      return (
        reason &&
        `The loop ended with stop_reason ${reason}. ${t[`why:${knownStopReason(reason) ?? 'unknown'}`]}`
      );
    }
  }
}

function whyUnanswered(call: Call, conversation: Conversation): string {
  const tool = toolFor(branchOf(conversation).setup, call.block);
  if (!tool) return `The tool ${call.name} has no definition, and so no result source.`;
  const name = labelOf(tool.definition);
  if (resultSourceKindOf(tool) === 'mock')
    return `No rule in the mock of ${name} answers the call ${call.id}.`;
  return `The tool ${name} has no result source that runs here. Name a module or an MCP server that alone has it, with --tools or --mcp, or give it a mock in the workbench and export the Loopstep file.`;
}
