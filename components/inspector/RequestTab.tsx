import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { CopyButton } from '@/components/ui/CopyButton';
import { Folded, JsonKey, JsonValue } from '@/components/ui/JsonView';
import { LongList } from '@/components/ui/LongList';
import t from '@/lib/messages/en/inspector';
import { roleOf } from '@/lib/protocol/blocks';
import { asList, isList, sameJson, stringifyJson, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { useWorkbench } from '@/lib/store/workbench';
import { shownRequest } from './shown-request';

const NEW = '-mx-3 bg-added px-3';
/** Without an earlier request to compare with, this many of the last messages are shown. */
const LAST_MESSAGES = 4;
const MESSAGE_BUDGET = 60;
/** A response that goes back unchanged starts folded, which leaves room for what the app adds. */
const ECHO_BUDGET = 2;

export function RequestTab(): ReactNode {
  const state = useWorkbench();
  const { setup, body, before, status } = shownRequest(state);
  const fields = Object.entries(body).filter((field): field is [string, Json] => field[1] !== undefined);
  return (
    <div
      key={`${state.conversation.id} ${state.selection?.message}`}
      className="space-y-2 p-3 font-mono text-sm"
    >
      <div className="flex items-center justify-between gap-2">
        <p>
          <strong>POST</strong> /v1/messages
        </p>
        <CopyButton className="font-sans" text={() => stringifyJson(body, 2)} />
      </div>
      <div className="text-xs wrap-anywhere text-muted">
        {setup.version && <p>anthropic-version: {setup.version}</p>}
        {Boolean(setup.betas?.length) && <p>anthropic-beta: {setup.betas?.join(',')}</p>}
        <p className="font-sans">
          {status === 'inferred' && t.piecedTogether}
          {status === 'next' && state.selection && t.wouldBeSent}
          {before && (
            <>
              <span className="rounded-sm bg-added px-1 text-ink">{t.new}</span> {t.sinceBefore}
            </>
          )}
        </p>
      </div>
      <div dir="ltr" className="wrap-anywhere whitespace-pre-wrap">
        {'{'}
        {fields.map(([name, value], index) => {
          const comma = index < fields.length - 1 ? ',' : '';
          if (isList(value) && (name === 'messages' || name === 'tools')) {
            return (
              <ListField
                key={name}
                name={name}
                items={value}
                before={before && asList(before[name])}
                comma={comma}
              />
            );
          }
          return (
            <Line key={name} depth={1} isNew={before && !sameJson(before[name], value)}>
              <JsonKey name={name} />
              <JsonValue value={value} budget={MESSAGE_BUDGET} />
              {comma}
            </Line>
          );
        })}
        {'}'}
      </div>
    </div>
  );
}

interface ListFieldProps {
  readonly name: 'messages' | 'tools';
  readonly items: readonly Json[];
  readonly before: readonly Json[] | undefined;
  readonly comma: string;
}

/** Folds the start of the list that the request before it also had. */
function ListField({ name, items, before, comma }: ListFieldProps): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const isMessages = name === 'messages';
  const kept = before && commonPrefixLength(before, items, isMessages ? sameMessage : sameJson);
  const folded = kept ?? (isMessages ? Math.max(items.length - LAST_MESSAGES, 0) : items.length);
  const isNew = (index: number): boolean =>
    kept !== undefined &&
    index >= kept &&
    (isMessages || !before?.some((tool) => sameJson(tool, items[index])));
  const lines = (from: number, to: number): ReactNode => (
    <LongList items={items.slice(from, to)} limit={10}>
      {(item, offset) => (
        <Line key={from + offset} depth={2} isNew={isNew(from + offset)}>
          <JsonValue value={item} budget={roleOf(item) === 'assistant' ? ECHO_BUDGET : MESSAGE_BUDGET} />
          {from + offset < items.length - 1 && ','}
        </Line>
      )}
    </LongList>
  );
  const fold = (
    <Folded
      label={(before ? t.unchanged : isMessages ? t.earlier : t.defined)({ count: folded })}
      onUnfold={() => setUnfolded(true)}
    />
  );

  if (folded === items.length && !unfolded) {
    return (
      <Line depth={1} isNew={before && before.length !== items.length}>
        <JsonKey name={name} />[{folded > 0 && fold}]{comma}
      </Line>
    );
  }
  return (
    <>
      <Line depth={1}>
        <JsonKey name={name} />[
      </Line>
      {unfolded ? lines(0, folded) : folded > 0 && <Line depth={2}>{fold}</Line>}
      {lines(folded, items.length)}
      <Line depth={1}>]{comma}</Line>
    </>
  );
}

function Line({ depth, isNew, children }: { depth: 1 | 2; isNew?: boolean; children: ReactNode }): ReactNode {
  return (
    <div data-new={isNew || undefined} className={clsx(isNew && NEW)}>
      <div className={depth === 1 ? 'ps-[2ch]' : 'ps-[4ch]'}>{children}</div>
    </div>
  );
}
