import type { ReactNode } from 'react';
import { MenuItem } from '@/components/ui/Menu';
import { EXAMPLES, exampleSummary, exampleTitle } from '@/lib/lessons/examples';
import { openExample } from '@/lib/store/library';
import { notifyError } from '@/lib/store/notices';

export default function ExampleItems(): ReactNode {
  return EXAMPLES.map((example) => (
    <MenuItem
      key={example.id}
      detail={exampleSummary(example)}
      onSelect={() => void openExample(example.id).catch(notifyError)}
    >
      {exampleTitle(example)}
    </MenuItem>
  ));
}
