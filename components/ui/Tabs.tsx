import { Content, List, Root, Trigger } from '@radix-ui/react-tabs';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Boundary } from './Boundary';

export interface Tab<Id extends string> {
  readonly id: Id;
  readonly label: ReactNode;
  readonly content: ReactNode;
}

interface TabsProps<Id extends string> {
  readonly label: string;
  readonly tabs: readonly Tab<Id>[];
  readonly value: Id;
  readonly onChange: (id: Id) => void;
  /** Shown at the end of the row of tabs. */
  readonly actions?: ReactNode;
  readonly className?: string;
}

/** Fills a flex column. Only the chosen tab's content is mounted, in a flex column that scrolls. */
export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
  actions,
  className,
}: TabsProps<Id>): ReactNode {
  return (
    <Root
      value={value}
      onValueChange={(id) => onChange(id as Id)}
      className={clsx('flex min-h-0 flex-1 flex-col', className)}
    >
      <div className="@container flex h-9 shrink-0 items-center gap-1 border-b px-1.5">
        <List
          aria-label={label}
          className="flex h-full min-w-0 flex-1 overflow-x-auto [scrollbar-width:none]"
        >
          {tabs.map(({ id, label }) => (
            <Trigger
              key={id}
              value={id}
              className="group px-2 whitespace-nowrap text-muted hover:text-ink aria-selected:text-ink @max-[21rem]:px-1.5 @max-[21rem]:text-sm"
            >
              <span className="flex h-full items-center gap-1.5 border-y-2 border-transparent font-medium group-aria-selected:border-b-ink">
                {label}
              </span>
            </Trigger>
          ))}
        </List>
        {actions}
      </div>
      {tabs.map(({ id, content }) => (
        <Content key={id} value={id} className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
          <Boundary>{content}</Boundary>
        </Content>
      ))}
    </Root>
  );
}
