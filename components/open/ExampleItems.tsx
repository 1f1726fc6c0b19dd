import type { ReactNode } from 'react';
import { MenuItem } from '@/components/ui/Menu';
import { EXAMPLES } from '@/lib/lessons/examples';
import { openExample } from '@/lib/store/library';
import { notifyError } from '@/lib/store/notices';

export default function ExampleItems(): ReactNode {
  return EXAMPLES.map((example) => (
    <MenuItem
      key={example.id}
      detail={example.summary}
      onSelect={() => void openExample(example.id).catch(notifyError)}
    >
      {example.title}
    </MenuItem>
  ));
}
