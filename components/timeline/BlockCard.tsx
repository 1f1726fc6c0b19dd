import clsx from 'clsx';
import { use, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { Sought } from '@/components/ui/sought';
import { TOOL_KINDS, toolKindLabel } from '@/components/ui/tool-kinds';
import t from '@/lib/messages/en/timeline';
import { isBlock, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, textOrJson, type Json } from '@/lib/protocol/json';
import { isLongerThan } from '@/lib/protocol/json-parts';
import { BlockView } from '@/components/blocks/BlockView';
import { Code } from '@/components/blocks/parts';
import { TextView } from '@/components/blocks/TextView';
import type { ToolLabel } from '@/components/blocks/tool-label';
import type { WireEnd } from './wire-ends';

/** The timeline's width, with a gutter for the lines from calls to results. */
export const COLUMN = 'mx-auto max-w-5xl ps-8 pe-3 @lg:ps-11 @lg:pe-4';

/** A card's place across the timeline says who produced it. Without the servers' lane, the model takes its place. */
export const LANES = {
  app: 'me-[6%] @lg:me-[20%]',
  claude:
    'mx-[3%] @lg:mx-[10%] in-data-two-lanes:ms-[6%]! in-data-two-lanes:me-0! @lg:in-data-two-lanes:ms-[20%]!',
  servers: 'ms-[6%] @lg:ms-[20%]',
};

export const CARD = 'rounded-lg border bg-panel px-2.5 py-1.5';
export const KIND_EDGE = 'border-s-3 border-s-(--kind)';

interface BlockCardProps {
  /** One block, or the text blocks of one cited answer. */
  readonly blocks: readonly Json[];
  readonly role: string;
  /** For a call or a result. */
  readonly tool?: ToolLabel;
  /** The raw input of a call that is still arriving, cut off or broken. */
  readonly fragment?: string;
  readonly highlight?: 'selected' | 'partner';
  readonly dashed?: boolean;
  /** Makes the card selectable. */
  readonly place?: { readonly path: string; readonly onSelect: () => void };
  readonly wire?: WireEnd;
  /** At the end of the heading. */
  readonly tags?: ReactNode;
  /** Below the content. */
  readonly children?: ReactNode;
}

export function BlockCard(props: BlockCardProps): ReactNode {
  const { blocks, role, tool, fragment, highlight, dashed, place, wire, tags, children } = props;
  const [block = null] = blocks;
  const type = typeOf(block) || t.noType;
  const lane = role !== 'assistant' ? 'app' : partOf(block).startsWith('server') ? 'servers' : 'claude';
  const isText = isBlock(block, 'text');
  const sought = use(Sought);
  const Label = place ? 'button' : 'span';
  return (
    // The label is the keyboard's way to do what a click anywhere on the card does.
    <div
      data-block={type}
      data-path={place?.path}
      {...wire}
      aria-current={highlight === 'selected' || undefined}
      onClick={place?.onSelect}
      className={clsx(
        CARD,
        LANES[lane],
        tool && [KIND_EDGE, TOOL_KINDS[tool.kind].colour],
        dashed && 'border-dashed bg-transparent',
        highlight === 'selected' && 'ring-2 ring-accent/55',
        highlight === 'partner' && 'outline-2 outline-accent/45 outline-dotted',
      )}
    >
      <div className={clsx('flex items-baseline gap-x-2', !isText && 'flex-wrap')}>
        <Label
          aria-label={place && t.blockAt({ type, path: place.path })}
          title={[place?.path, tool && t.toolOfKind({ kind: toolKindLabel(tool.kind) })]
            .filter(Boolean)
            .join(' · ')}
          className={clsx('font-mono text-xs font-semibold', tool ? 'text-(--kind)' : 'text-muted')}
        >
          {role === 'assistant' || role === 'user' ? type : `${role || t.noRole} ${type}`}
        </Label>
        {tool && type !== `${tool.name}_tool_result` && (
          <span className="font-mono text-sm font-bold wrap-anywhere">{tool.name}</span>
        )}
        <div
          className={clsx(
            'min-w-0 space-y-1',
            isText
              ? 'flex-1'
              : [
                  'order-last w-full',
                  fragment === undefined && isBrief(block, tool) && '@2xl:order-none @2xl:w-auto',
                ],
          )}
        >
          <Boundary raw={block}>
            <Sought value={highlight === 'selected' ? sought : undefined}>
              {fragment !== undefined ? (
                <Code text={fragment} />
              ) : isText ? (
                <TextView blocks={blocks} />
              ) : (
                <BlockView block={block} />
              )}
            </Sought>
          </Boundary>
        </div>
        <span className="ms-auto flex items-baseline gap-2 text-xs text-muted empty:hidden">{tags}</span>
      </div>
      {children}
    </div>
  );
}

/** About what fits on a card's line beside its tags. */
const BRIEF_CHARACTERS = 55;

/** Whether a call's input or a result is short enough to share a line with its heading. */
function isBrief(block: Json, tool: ToolLabel | undefined): boolean {
  const { input, content } = asObject(block);
  const value = input ?? content ?? null;
  if (!tool || isLongerThan(value, BRIEF_CHARACTERS * 10)) return false;
  const line = `${typeOf(block)} ${tool.name} ${textOrJson(value)}`;
  return line.length <= BRIEF_CHARACTERS && !/\n|\\n/.test(line);
}
