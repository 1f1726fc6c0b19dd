import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { onEnter } from '@/components/ui/keys';
import { withBranch } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/timeline';
import { step } from '@/lib/store/controls';
import { select, updateConversation, useBranch } from '@/lib/store/workbench';
import { keepTypingAfter } from './awaited-field';
import { CARD, LANES } from './BlockCard';

export function PromptForm(): ReactNode {
  const { prompt = '', head, answers = {} } = useBranch();
  const canSend = prompt.trim() !== '' || Object.keys(answers).length > 0;
  const send = (): void => {
    select(undefined);
    if (canSend) void keepTypingAfter(step());
  };
  return (
    <div className={clsx(CARD, LANES.app, 'flex items-end gap-2 focus-within:border-accent')}>
      <textarea
        data-awaits-user
        aria-label={t.userMessage}
        placeholder={head === null ? t.writeFirst : t.writeFollowUp}
        dir="auto"
        className="max-h-72 min-w-0 flex-1 resize-none py-1 outline-none field-sizing-content"
        value={prompt}
        onChange={({ target }) =>
          updateConversation((conversation) => withBranch(conversation, { prompt: target.value }))
        }
        onKeyDown={onEnter(send)}
      />
      <Button shortcut="↵" disabled={!canSend} onClick={send}>
        {t.send}
      </Button>
    </div>
  );
}
