import { Command as Cmdk } from 'cmdk';
import { useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { runCommand, type Command } from './commands';
import { Dialog } from '@/components/ui/Dialog';
import type { Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { storiesIn, storyOf } from '@/lib/conversation/story';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { EXAMPLES, exampleTitle } from '@/lib/lessons/examples';
import t from '@/lib/messages/en/palette';
import { branchLabel } from '@/lib/store/labels';
import { openExample } from '@/lib/store/library';
import { selectionAt } from '@/lib/store/location';
import { goToBranch, openSearch } from '@/lib/store/navigation';
import { closeDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { Keys } from './Keys';
import { titledGroups } from './titles';
import { loopCommands, toolCommands } from './loop-commands';

const MOST_IN_GROUP = 20;

/** The place that the query names: an iteration by its number, or a path pasted from an API error. */
function placesFor(query: string, conversation: Conversation): Command[] {
  const { pairing, placeOf } = storyHistoryOf(conversation);
  const response = pairing.entries.filter(({ role }) => role === 'assistant')[Number(query) - 1];
  if (response) {
    const { branch, message } = placeOf(response.index);
    return [
      {
        title: t.goToIteration({ number: Number(query) }),
        run: () => goToBranch(branch, { message, block: 0 }),
      },
    ];
  }
  const { message = -1, block = 0 } = selectionAt(query) ?? {};
  if (!historyOf(conversation).pairing.entries[message]) return [];
  return [
    {
      title: t.goToMessage({ index: message }),
      run: () => goToBranch(conversation.current, { message, block }),
    },
  ];
}

/** Filtered here and not by cmdk, which would need each of a thousand branches on the page. */
function groupsFor(query: string, conversation: Conversation): [string, readonly Command[]][] {
  const groups: Record<string, readonly Command[]> = {
    ...titledGroups(),
    [t.theLoop]: loopCommands(conversation),
    [t.tools]: toolCommands(conversation),
    [t.branches]: storiesIn(conversation)
      .filter((story) => story !== storyOf(conversation))
      .map(({ name, end }) => ({
        title: t.switchTo({ name: branchLabel(name) }),
        run: () => goToBranch(end),
      })),
    [t.examples]: EXAMPLES.map((example) => ({
      title: t.openExample({ title: exampleTitle(example) }),
      run: () => openExample(example.id),
    })),
  };
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ title }: Command): boolean => words.every((word) => title.toLowerCase().includes(word));
  const searches = query ? [{ title: t.searchFor({ query }), run: () => openSearch({ query }) }] : [];
  return [
    [t.goTo, placesFor(query, conversation)],
    ...Object.entries(groups).map(([name, commands]): [string, Command[]] => [
      name,
      commands.filter(matches).slice(0, MOST_IN_GROUP),
    ]),
    [t.search, searches],
  ];
}

function choose(command: Command): void {
  // While the dialog is open the page is inert, and the command may want to move the focus.
  flushSync(closeDialog);
  runCommand(command);
}

export default function Palette(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const [query, setQuery] = useState('');
  const groups = groupsFor(query.trim(), conversation).filter(([, commands]) => commands.length > 0);
  return (
    <Dialog title={t.commands}>
      <Cmdk
        label={t.command}
        shouldFilter={false}
        vimBindings={false}
        loop
        className="flex min-h-0 flex-col gap-1"
      >
        <Cmdk.Input
          data-autofocus
          className="field"
          placeholder={t.hint}
          value={query}
          onValueChange={setQuery}
        />
        <Cmdk.List label={t.commands} className="-mx-2 max-h-96 scroll-py-8 overflow-y-auto">
          {groups.map(([group, commands]) => (
            <Cmdk.Group
              key={group}
              value={group}
              heading={<p className="px-2 pt-2 pb-1 text-xs font-medium text-muted">{group}</p>}
            >
              {commands.map((command, index) => (
                <Cmdk.Item
                  key={`${index} ${command.title}`}
                  value={`${group} ${index} ${command.title}`}
                  className="flex cursor-pointer items-center justify-between gap-2 rounded-md px-2 py-1.5 aria-selected:bg-selected"
                  onSelect={() => choose(command)}
                >
                  <span className="truncate">{command.title}</span>
                  <Keys command={command} />
                </Cmdk.Item>
              ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
      </Cmdk>
    </Dialog>
  );
}
