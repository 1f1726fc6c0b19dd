import { viewLabel, VIEWS } from '@/components/views/list';
import t from '@/lib/messages/en/commands';
import type { View } from '@/lib/store/ui';
import { COMMAND_GROUPS, type Command, type FixedCommand, type Group } from './commands';

const isView = (name: FixedCommand['name']): name is View => VIEWS.some((view) => view.name === name);

const titled = ({ name, ...command }: FixedCommand): Command => ({
  ...command,
  title: isView(name) ? t.view({ view: viewLabel(name) }) : t[name],
});

/** The commands that are always there, under their groups' headings. */
export const titledGroups = (): Record<string, readonly Command[]> =>
  Object.fromEntries(
    Object.entries(COMMAND_GROUPS).map(([group, commands]) => [t[group as Group], commands.map(titled)]),
  );
