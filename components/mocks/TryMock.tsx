import { Play, RotateCcw, Square } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Field } from '@/components/ui/Field';
import { JsonView } from '@/components/ui/JsonView';
import { LongText } from '@/components/ui/LongText';
import { Note } from '@/components/ui/Note';
import type { ToolEntry } from '@/lib/conversation/setup';
import { applyChanges, toolStateShown } from '@/lib/conversation/tool-state';
import type { ToolState } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/mocks';
import { contentBlocks, textOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, sameJson, stringifyJson, tryParseJson, type Json } from '@/lib/protocol/json';
import type { Call, Pairing } from '@/lib/protocol/pairing';
import { validate } from '@/lib/protocol/schema';
import { isCallTo, labelOf, toolsetNameOf } from '@/lib/protocol/tools';
import { tryMock } from '@/lib/store/mocks';
import { useBranchId } from '@/lib/store/tools';
import { isInPast, positionOf, useHistory, useWorkbench } from '@/lib/store/workbench';
import { functionStateOf, type MockResult } from '@/lib/tools/mocks/mock';
import { parametersOf } from './Conditions';

type Tries = readonly (MockResult | undefined)[];

const NO_TRIES: Tries = [];

function nearestCallTo(
  definition: Json,
  { entries }: Pairing,
  position: number,
): { name: string; input: string } {
  const isOurs = ({ block }: Call): boolean => isCallTo(block, definition);
  const callsIn = (some: typeof entries): Call[] => some.flatMap(({ calls }) => calls.filter(isOurs));
  const call = callsIn(entries.slice(0, position)).at(-1) ?? callsIn(entries)[0];
  const input = call?.block.input ?? Object.fromEntries(parametersOf(definition).map((name) => [name, '']));
  return { name: call?.name ?? 'screenshot', input: stringifyJson(input) };
}

/** Tries go on from the state at the selection and from each other, and are never saved. */
export function TryMock({ tool }: { tool: ToolEntry }): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const position = useWorkbench(positionOf);
  const inPast = useWorkbench(isInPast);
  const point = `${useBranchId()} ${position}`;
  const nearest = nearestCallTo(tool.definition, useHistory().pairing, position);
  const [call = nearest, setCall] = useState<typeof nearest>();
  const [tried, setTried] = useState<{ point: string; tries: Tries }>();
  const tries = tried?.point === point ? tried.tries : NO_TRIES;
  const setTries = (next: Tries): void => setTried({ point, tries: next });
  const state = useMemo(
    () =>
      applyChanges(
        toolStateShown(conversation, position),
        tries.map((result) => result?.changes),
      ),
    [conversation, position, tries],
  );
  const [running, setRunning] = useState<AbortController>();
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (tries.length > 0) outcome.current?.scrollIntoView({ block: 'nearest' });
  }, [tries]);
  useEffect(() => () => running?.abort(), [running]);

  const isToolset = toolsetNameOf(tool.definition) !== undefined;
  const input = tryParseJson(call.input);
  const hint = hintFor(asObject(tool.definition).input_schema, input);

  const start = (): void => {
    const controller = new AbortController();
    setRunning(controller);
    // Only Stop makes it reject: a mock that fails gives an error result.
    tryMock(
      tool,
      { name: isToolset ? call.name : labelOf(tool.definition), input: input ?? {} },
      state,
      controller.signal,
    )
      .then((result) => setTries([...tries, result]))
      .catch(() => undefined)
      .finally(() => setRunning(undefined));
  };

  return (
    <div role="group" aria-label={t.tryMock} className="space-y-2 border-t pt-3">
      {isToolset && (
        <Field label={t.memberToTry}>
          <input
            className="field font-mono"
            value={call.name}
            onChange={(event) => setCall({ ...call, name: event.target.value })}
          />
        </Field>
      )}
      <Field label={t.inputToTry} hint={hint}>
        <textarea
          className="field field-sizing-content max-h-40 font-mono"
          aria-invalid={input === undefined}
          spellCheck={false}
          value={call.input}
          onChange={(event) => setCall({ ...call, input: event.target.value })}
        />
      </Field>
      <div className="flex flex-wrap items-center gap-1.5">
        <Button
          small
          icon={running ? Square : Play}
          disabled={input === undefined}
          onClick={running ? () => running.abort() : start}
        >
          {running ? t.stopTrying : t.tryIt}
        </Button>
        {tries.length > 0 && !running && (
          <Button small variant="quiet" icon={RotateCcw} onClick={() => setTries([])}>
            {t.resetTries}
          </Button>
        )}
        {inPast && <span className="text-xs text-muted">{t.fromState({ index: position - 1 })}</span>}
      </div>
      <div ref={outcome} aria-live="polite" className="scroll-mb-14 space-y-2">
        {tries.length > 0 && <Outcome key={tries.length} number={tries.length} result={tries.at(-1)} />}
        <FunctionState tool={tool} state={state} />
      </div>
    </div>
  );
}

function FunctionState({ tool, state }: { tool: ToolEntry; state: ToolState }): ReactNode {
  const { state: own, shared } = functionStateOf(tool, state);
  return Object.entries({ state: own, 'call.shared': shared }).map(
    ([name, value]) =>
      !sameJson(value, {}) && (
        <Note key={name} title={name}>
          <JsonView value={value} budget={30} />
        </Note>
      ),
  );
}

function Outcome({ number, result }: { number: number; result?: MockResult }): ReactNode {
  const { output, logs = [] } = result ?? {};
  const attached = contentBlocks(output?.content)
    .map(typeOf)
    .filter((type) => type !== 'text');
  const facts = [
    t.tryNumber({ number }),
    result?.output && result.producer,
    output?.isError && 'is_error',
    output?.running && 'running',
    ...attached,
  ];
  return (
    <Note tone={output?.isError ? 'danger' : 'plain'} title={facts.filter(Boolean).join(' · ')}>
      {output ? (
        <p className="font-mono whitespace-pre-wrap">
          <LongText text={textOf(output.content) || t.noText} />
        </p>
      ) : (
        <p>{t.noRule}</p>
      )}
      {logs.length > 0 && (
        <p className="border-t pt-1 font-mono whitespace-pre-wrap text-muted">
          <LongText text={logs.join('\n')} />
        </p>
      )}
    </Note>
  );
}

function hintFor(schema: Json | undefined, input: Json | undefined): string | undefined {
  if (input === undefined) return t.notJson;
  if (schema === undefined) return undefined;
  const { mismatches, whyUnchecked } = validate(schema, input);
  if (!mismatches) return `This could not be checked, since ${whyUnchecked}.`;
  const [first] = mismatches;
  return first && (first.path ? `${first.path}: ${first.message}` : first.message);
}
