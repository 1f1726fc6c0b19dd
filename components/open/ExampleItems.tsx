import type { ReactNode } from 'react';
import { MenuItem } from '@/components/ui/Menu';
import { EXAMPLES } from '@/lib/lessons/examples';
import { openConversation } from '@/lib/store/library';
import { notifyError } from '@/lib/store/notices';

export default function ExampleItems(): ReactNode {
  return EXAMPLES.map((example) => (
    <MenuItem
      key={example.id}
      detail={example.summary}
      onSelect={() =>
        void example
          .load()
          .then((conversation) => openConversation(conversation, { save: 'once-changed' }), notifyError)
      }
    >
      {example.title}
    </MenuItem>
  ));
}
