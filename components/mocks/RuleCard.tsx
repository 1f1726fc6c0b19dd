import { ArrowDown, ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { LongList } from '@/components/ui/LongList';
import type { MockReply, MockRule } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/mocks';
import { sameJson } from '@/lib/protocol/json';
import { TOOLSET_MEMBERS, toolsetNameOf } from '@/lib/protocol/tools';
import { replaceResultSource, setResultSource } from '@/lib/store/mocks';
import { isSequence, withRules, type IdentifiedRule } from '@/lib/tools/mocks/rules';
import { Choice } from './Choice';
import { Conditions } from './Conditions';
import { ReplyEditor } from './ReplyEditor';
import { BLANK_REPLY } from './starters';

const endings = (): Record<NonNullable<MockRule['afterLast']>, string> => ({
  'repeat-last': t.repeatLast,
  'start-over': t.startOver,
  'next-rule': t.skipRule,
});

interface RuleCardProps {
  readonly tool: ToolEntry;
  readonly rules: readonly IdentifiedRule[];
  readonly rule: IdentifiedRule;
}

export function RuleCard({ tool, rules, rule }: RuleCardProps): ReactNode {
  const index = rules.indexOf(rule);
  const { replies } = rule;
  const others = rules.toSpliced(index, 1);
  const toolset = toolsetNameOf(tool.definition);
  const isShadowed = rules.slice(0, index).some(answersEverything);

  const changed = (fields: Partial<MockRule>): MockRule[] => rules.with(index, { ...rule, ...fields });
  const change = (fields: Partial<MockRule>): void => setResultSource(tool, withRules(tool, changed(fields)));
  const moveTo = (place: number): void =>
    setResultSource(tool, withRules(tool, others.toSpliced(place, 0, rule)));
  const replaceReply = (place: number, reply?: MockReply): void => {
    const source = withRules(
      tool,
      changed({ replies: replies.toSpliced(place, 1, ...(reply ? [reply] : [])) }),
    );
    if (sameJson(replies[place], BLANK_REPLY)) setResultSource(tool, source);
    else replaceResultSource(tool, source, reply ? t.kindChanged : t.replyRemoved);
  };

  return (
    <div role="group" aria-label={t.rule({ number: index + 1 })} className="rounded-lg border">
      <div className="space-y-1 p-2">
        <div className="flex items-center">
          <p className="flex-1 text-sm font-semibold">{t.rule({ number: index + 1 })}</p>
          <Button
            small
            variant="quiet"
            icon={Plus}
            title={t.addReplyHint}
            onClick={() => change({ replies: [...replies, BLANK_REPLY] })}
          >
            {t.reply}
          </Button>
          <IconButton
            label={t.moveUp}
            icon={ArrowUp}
            disabled={index === 0}
            onClick={() => moveTo(index - 1)}
          />
          <IconButton
            label={t.moveDown}
            icon={ArrowDown}
            disabled={index === others.length}
            onClick={() => moveTo(index + 1)}
          />
          <IconButton
            label={t.deleteRule}
            once
            icon={Trash2}
            onClick={() =>
              replaceResultSource(tool, withRules(tool, others), t.ruleDeleted({ number: index + 1 }))
            }
          />
        </div>
        {isShadowed && <p className="text-xs text-warn">{t.neverReached}</p>}
        {toolset && (
          <Choice
            label={t.member}
            value={rule.member ?? ''}
            options={{
              '': t.anyMember,
              ...Object.fromEntries(Object.keys(TOOLSET_MEMBERS[toolset]).map((name) => [name, name])),
            }}
            onChange={(member) => change({ member: member || undefined })}
          />
        )}
        <Conditions
          conditions={rule.when}
          definition={tool.definition}
          onChange={(when) => change({ when })}
        />
      </div>
      <LongList items={replies} limit={5}>
        {(reply, place) => (
          <ReplyEditor
            key={place}
            reply={reply}
            definition={tool.definition}
            number={replies.length > 1 ? place + 1 : undefined}
            onChange={(edited) => change({ replies: replies.with(place, edited) })}
            onReplace={(replacement) => replaceReply(place, replacement)}
          />
        )}
      </LongList>
      {(isSequence(rule) || rule.afterLast) && (
        <div className="border-t p-2">
          <Choice
            label={t.afterLast}
            value={rule.afterLast ?? 'repeat-last'}
            options={endings()}
            onChange={(afterLast) => change({ afterLast })}
          />
        </div>
      )}
    </div>
  );
}

export function answersEverything({ member, when = [], afterLast, replies }: MockRule): boolean {
  return (
    !member &&
    when.length === 0 &&
    afterLast !== 'next-rule' &&
    replies.every(({ kind }) => kind !== 'function')
  );
}
