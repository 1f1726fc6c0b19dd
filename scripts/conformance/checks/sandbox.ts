import { runShellJob } from '@/lib/platform/bash-node';
import { blocksOf, isBlock, textOf } from '@/lib/protocol/blocks';
import { asList, asString, stringifyJson, type Json } from '@/lib/protocol/json';
import { assembleResponses, parseSse } from '@/lib/protocol/stream';
import { isCallTo } from '@/lib/protocol/tools';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import type { Report } from '../check';
import { readRecordings, type Recording } from '../recordings';
import { Tally } from '../tally';

/** For a recording that has no request, and so no definitions. */
const ASSUMED_TOOLS = [{ type: 'memory_20250818', name: 'memory' }];

/** Runs each recorded call to memory, the text editor or bash, on empty files. */
export default async function sandbox(): Promise<Report> {
  const tally = new Tally();
  const sources = sandboxSources(runShellJob);
  const seen = new Set<Json | undefined>();
  for (const recording of readRecordings()) {
    const definitions = recording.request ? asList(recording.request.tools) : ASSUMED_TOOLS;
    for (const block of messagesIn(recording).flatMap(blocksOf)) {
      if (!isBlock(block, 'tool_use') || seen.has(block.id)) continue;
      const definition = definitions.find((candidate) => isCallTo(block, candidate));
      const source = definition && sources({ key: '', definition, enabled: true });
      if (!source) continue;
      seen.add(block.id);
      const call = { id: asString(block.id), name: asString(block.name), input: block.input ?? {} };
      const { output } = (await source(call, {}, new AbortController().signal)) ?? {};
      const text = textOf(output?.content);
      if (output && !output.isError) tally.count(`${call.name}: ran`);
      else if (text.includes('command not found'))
        tally.count(`${call.name}: ran, and lacks the program in ${stringifyJson(call.input)}`);
      else tally.fault(`${recording.source}: ${text}`);
    }
  }
  return tally.report(`${tally.total} recorded calls:`);
}

function messagesIn({ request, response, sse }: Recording): Json[] {
  const streamed = assembleResponses(parseSse(sse ?? '')).map((assembled) => assembled.response);
  return [...asList(request?.messages), response, ...streamed];
}
