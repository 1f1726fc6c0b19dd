import { useMemo, useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { LongList } from '@/components/ui/LongList';
import { Empty } from '@/components/ui/Note';
import { nearestStories, storyOf } from '@/lib/conversation/story';
import { historyOf } from '@/lib/conversation/history';
import { plainMessage } from '@/lib/conversation/plain-text';
import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { MODELS } from '@/lib/protocol/models';
import { startRepeat, useLastTerms } from '@/lib/store/suite/runs';
import { useWorkbench } from '@/lib/store/workbench';
import { repeatSuite, suggestedLength, type RepeatPlan } from '@/lib/suites/repeat';
import { Choices, NumberField } from './parts';
import { RunForm } from './RunForm';

const startOf = (message: Json | undefined): string => plainMessage(message).slice(0, 200);

/** Chooses the one case and the variants of a suite that expects nothing. */
export default function RepeatDialog(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const [plan, setPlan] = useState<RepeatPlan>(() => ({
    ...useLastTerms.getState().repeat,
    length: suggestedLength(conversation, useWorkbench.getState().selection?.message),
    branches: [conversation.current],
  }));
  const suite = useMemo(() => {
    try {
      return repeatSuite(conversation, plan);
    } catch (error) {
      return messageOf(error);
    }
  }, [conversation, plan]);
  const { messages } = historyOf(conversation);
  if (messages.length === 0) {
    return (
      <Dialog title="Repeat">
        <Empty>Write a message first. Repeat then sends it many times over.</Empty>
      </Dialog>
    );
  }

  const change = (fields: Partial<RepeatPlan>): void => setPlan({ ...plan, ...fields });
  const last = messages[plan.length - 1];
  const elsewhere = (typeof suite === 'string' ? [] : suite.variants).flatMap(({ name }, variant) => {
    const own =
      typeof suite === 'string' ? last : historyOf(suite.trialOf({ case: 0, variant }).start).messages.at(-1);
    return sameMessage(own ?? {}, last ?? {})
      ? []
      : `${name} starts after its own message ${plan.length - 1}: ${startOf(own)}`;
  });
  return (
    <Dialog title="Repeat">
      <div className="grid grid-cols-[7.5rem_minmax(0,1fr)] items-end gap-3">
        <NumberField
          label="Start after message"
          min={0}
          max={messages.length - 1}
          value={plan.length - 1}
          onChange={(index) => change({ length: index + 1 })}
        />
        <p className="truncate pb-1 text-sm text-muted">{startOf(last)}</p>
      </div>
      <div className="grid gap-3 sm:grid-cols-2">
        <Choices
          legend="Branches, each with its set-up"
          options={nearestStories(conversation)}
          nameOf={(id) => storyOf(conversation, id).name}
          chosen={plan.branches}
          onChange={(branches) => change({ branches })}
        />
        <Choices
          legend="Models, if not each branch's own"
          options={Object.keys(MODELS)}
          nameOf={String}
          chosen={plan.models}
          onChange={(models) => change({ models })}
        />
      </div>
      <LongList items={elsewhere} limit={3}>
        {(line) => (
          <p key={line} className="shrink-0 truncate text-sm text-warn">
            {line}
          </p>
        )}
      </LongList>
      <RunForm
        kind="repeat"
        suite={suite}
        size={plan}
        onSize={change}
        onStart={(terms) => startRepeat(conversation, plan, terms)}
      />
    </Dialog>
  );
}
