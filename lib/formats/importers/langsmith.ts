import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { convertedResponse, present, stopReasonFor } from '../dialects/dialect';
import type { InputFile, Reader } from '../importer';
import { lossReporter } from '../recorded';
import { addObservations, type Observation } from '../spans/observations';
import { failureOfText } from '../stored-parts';
import { timeOf } from '../time';
import langChain, { readMessage } from './langchain';

const FORMAT = 'LangSmith runs';

/** LangSmith's times are in UTC, and often do not say so. */
const utcTimeOf = (time: Json | undefined): number | undefined =>
  timeOf(typeof time === 'string' ? time.replace(/(?<=\d\d:\d\d:[\d.]+)$/, 'Z') : time);

/** A run of a LangChain model holds a batch of lists of messages. A wrapped SDK's holds the request's body. */
function modelCallOf(run: JsonObject, onLoss: OnLoss): Pick<Observation, 'input' | 'output' | 'params'> {
  const { invocation_params, metadata } = asObject(run.extra);
  const [history, ...batch] = asList(asObject(run.inputs).messages);
  const { ls_model_name: model } = asObject(metadata);
  if (!isList(history)) return { input: run.inputs, output: run.outputs, params: present({ model }) };
  if (batch.length > 0) onLoss('all but the first of the prompts that one run sent as a batch');
  const messages = history.map((stored) => {
    const { role, content } = readMessage(stored, onLoss);
    return { role: role === 'tool' ? 'user' : role, content };
  });
  const { _type, model_name, stream, streaming, ...params } = asObject(invocation_params);
  const { message } = asObject(asList(asObject(run.outputs).generations).flat()[0]);
  return {
    input: { messages },
    output: isObject(message) ? responseOf(message, onLoss) : undefined,
    params: present({ model: model_name ?? model, ...present(params) }),
  };
}

function responseOf(message: JsonObject, onLoss: OnLoss): JsonObject {
  const { content, response } = readMessage(message, onLoss);
  const blocks = asList(content);
  const stop_reason = stopReasonFor(response.stop_reason, blocks) ?? null;
  return { ...convertedResponse({ ...response, content: blocks }), stop_reason };
}

function toolRunOf(run: JsonObject): Pick<Observation, 'input' | 'output' | 'params'> & Partial<Observation> {
  const { output = run.outputs } = asObject(run.outputs);
  const { tool_call_id: id, content, status } = asObject(asObject(output).kwargs ?? output);
  return {
    input: run.inputs,
    output: id === undefined ? output : content,
    params: { name: run.name, id: id ?? asObject(run.extra).tool_call_id },
    ...(id !== undefined && status === 'error' && { error: { message: asString(content) } }),
  };
}

function observationOf(run: JsonObject, file: InputFile): Observation[] {
  if (run.run_type !== 'llm' && run.run_type !== 'tool') return [];
  const common = {
    file,
    id: asString(run.id),
    trace: asString(run.trace_id),
    parentId: asString(run.parent_run_id),
    start: utcTimeOf(run.start_time),
    end: utcTimeOf(run.end_time),
    error: run.error ? failureOfText(asString(run.error)) : undefined,
  };
  return run.run_type === 'tool'
    ? [{ ...common, kind: 'tool', ...toolRunOf(run) }]
    : [{ ...common, kind: 'model', ...modelCallOf(run, lossReporter(FORMAT, file)) }];
}

/** Runs as LangSmith's API lists or nests them, or as its client sends them: a `post`, and later a `patch`. */
export default (): Reader => {
  const runs = new Map<Json, { readonly run: JsonObject; readonly file: InputFile }>();
  const add = ({ child_runs, ...fields }: JsonObject, file: InputFile, parent: JsonObject = {}): void => {
    const id = fields.id ?? fields.run_id ?? runs.size;
    const known = runs.get(id)?.run ?? { id, trace_id: parent.trace_id ?? id, parent_run_id: parent.id };
    const extra = { ...asObject(known.extra), ...asObject(fields.extra) };
    const run: JsonObject = { ...known, ...present(fields), extra };
    runs.set(id, { run, file });
    for (const child of asList(child_runs)) add(asObject(child), file, run);
  };
  return {
    read: ({ value, file }) => add(value, file),
    async end() {
      const all = [...runs.values()];
      await addObservations(
        all.flatMap(({ run, file }) => observationOf(run, file)),
        FORMAT,
      );
      // An export of root runs has no model calls, but a graph's last state holds its messages.
      const traced = new Set(all.filter(({ run }) => run.run_type === 'llm').map(({ run }) => run.trace_id));
      const states = langChain();
      for (const { run, file } of all) {
        const { messages } = asObject(run.outputs);
        if (traced.has(run.trace_id))
          file.note('Left out the runs that are neither a model call nor a tool.');
        else if (isList(messages) && !runs.has(run.parent_run_id ?? null))
          await states.read({ value: { messages }, file });
        else file.note('Left out the runs of traces that hold no model call. Export the child runs too.');
      }
      await states.end?.();
    },
  };
};
