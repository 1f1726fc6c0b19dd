import { asList, asNumber, asObject, asString, type JsonObject } from '@/lib/protocol/json';
import { present } from '../dialects/dialect';
import type { Reader, InputFile } from '../importer';
import { Attributes } from '../spans/attributes';
import { unpack } from '../spans/logged-messages';
import { addObservations, type Observation } from '../spans/observations';
import { timeOf } from '../time';

/** Langfuse counts cached tokens beside the input, as the Messages API does. */
function usageOf(counts: JsonObject): JsonObject | undefined {
  if ((counts.input ?? counts.output) == null) return undefined;
  return present({
    input_tokens: asNumber(counts.input),
    output_tokens: asNumber(counts.output),
    cache_read_input_tokens:
      counts.cache_read_input_tokens ?? counts.input_cache_read ?? counts.input_cached_tokens,
    cache_creation_input_tokens: counts.cache_creation_input_tokens ?? counts.input_cache_creation,
  });
}

function observationOf(logged: JsonObject, file: InputFile): Observation[] {
  const { type, name, model, input, output } = logged;
  if (type !== 'GENERATION' && type !== 'TOOL') return [];
  const attributes = new Attributes(asObject(unpack(logged.metadata)).attributes);
  const { max_tokens, system, ...settings } = asObject(
    unpack(logged.modelParameters ?? logged.model_parameters),
  );
  const common = {
    file,
    input,
    output,
    id: asString(logged.id),
    trace: asString(logged.traceId ?? logged.trace_id),
    parentId: asString(logged.parentObservationId ?? logged.parent_observation_id),
    start: timeOf(logged.startTime ?? logged.start_time),
    end: timeOf(logged.endTime ?? logged.end_time),
    error:
      logged.level === 'ERROR'
        ? { message: asString(logged.statusMessage ?? logged.status_message) }
        : undefined,
  };
  if (type === 'TOOL')
    return [{ ...common, kind: 'tool', params: { name, id: attributes.get('gen_ai.tool.call.id') } }];
  const params = present({
    ...settings,
    model,
    max_tokens: Number(max_tokens) || undefined,
    system: system ?? attributes.get('gen_ai.system_instructions'),
    tools: attributes.get('gen_ai.tool.definitions') ?? settings.tools,
  });
  const usage = usageOf(asObject(unpack(logged.usageDetails ?? logged.usage_details ?? logged.usage)));
  return [
    {
      ...common,
      kind: 'model',
      params,
      response: { id: attributes.get('gen_ai.response.id'), model, usage },
    },
  ];
}

/** A trace as the Langfuse UI downloads it or its API returns it, or observations by themselves. */
export default (): Reader => {
  const observations: Observation[] = [];
  return {
    read({ value, file }) {
      const listed = value.observations ?? asObject(value.trace).observations ?? [value];
      if (asList(listed).length === 0)
        file.note('A trace comes without its observations, which hold the messages.');
      for (const logged of asList(listed)) observations.push(...observationOf(asObject(logged), file));
    },
    end: () => addObservations(observations, 'Langfuse trace'),
  };
};
