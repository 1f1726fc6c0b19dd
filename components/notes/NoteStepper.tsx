import { ChevronDown, ChevronUp, StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/Button';
import { formatCount } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Menu, MenuItem } from '@/components/ui/Menu';
import { allNotes } from '@/lib/conversation/all-notes';
import { storyOf } from '@/lib/conversation/story';
import t from '@/lib/messages/en/notes';
import { pathOf } from '@/lib/store/location';
import { goToBranch, showEverything } from '@/lib/store/navigation';
import { goToNote } from '@/lib/store/navigation-notes';
import { useWorkbench } from '@/lib/store/workbench';

const GIST_CHARACTERS = 120;

/** Lists the notes of every branch, and steps through those of the open one. */
export function NoteStepper(): ReactNode {
  const count = useWorkbench(({ conversation }) => allNotes(conversation).length);
  if (count === 0) return null;
  return (
    <div className="me-1 flex items-center border-e pe-1">
      <Menu
        id="notes"
        small
        variant="quiet"
        icon={StickyNote}
        label={formatCount(count)}
        aria-label={t.all({ count })}
        title={t.all({ count })}
        align="end"
        panelClassName="w-96"
      >
        <NoteList />
      </Menu>
      <span className="flex @max-lg:hidden">
        <IconButton label={t.previous} icon={ChevronUp} onClick={() => goToNote(-1)} />
        <IconButton label={t.next} icon={ChevronDown} onClick={() => goToNote(1)} />
      </span>
    </div>
  );
}

function NoteList(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  return (
    <LongList items={allNotes(conversation)}>
      {({ id, note, branch, place }) => {
        const story = storyOf(conversation, branch);
        const facts = [
          pathOf({ ...place, message: Math.max(place.message, 0) }),
          place.block === undefined && (place.attempt === undefined ? t.request : t.failedRequest),
          story !== storyOf(conversation) && story.name,
        ];
        const goThere = (): void => {
          showEverything();
          goToBranch(branch, { ...place });
        };
        return (
          <MenuItem key={id} detail={facts.filter(Boolean).join(' · ')} onSelect={goThere}>
            {note.text.slice(0, GIST_CHARACTERS)}
          </MenuItem>
        );
      }}
    </LongList>
  );
}
