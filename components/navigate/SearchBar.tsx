import { X } from 'lucide-react';
import {
  useDeferredValue,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { IconButton } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { formatCount } from '@/components/ui/format';
import { isComposing } from '@/components/ui/keys';
import { toolNameOf, typesIn, type BlockFilter } from '@/lib/conversation/block-filter';
import type { History } from '@/lib/conversation/history';
import type { Hit } from '@/lib/conversation/search';
import { storyOf } from '@/lib/conversation/story';
import t from '@/lib/messages/en/search';
import { blocksOf } from '@/lib/protocol/blocks';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { pathOf } from '@/lib/store/location';
import { closeSearch, useNavigation } from '@/lib/store/navigation';
import { goToHit, useSearch, type Found } from '@/lib/store/search';
import { useHistory, useWorkbench } from '@/lib/store/workbench';
import { useHighlight } from './use-highlight';
import { catchUpWithTyping } from '@/components/ui/TypeAhead';
import { VirtualList } from '@/components/ui/VirtualList';

/** The filters narrow both the timeline and the search. */
export function SearchBar(): ReactNode {
  const { query, filter, searchRequests } = useNavigation();
  const found = useSearch(query, filter);
  const { hits } = found;
  const [visited, setVisited] = useState({ query, filter, index: -1 });
  const active = visited.query === query && visited.filter === filter ? visited.index : -1;
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
    catchUpWithTyping();
  }, [searchRequests]);
  useHighlight(query);

  const visit = (index: number): void => {
    const hit = hits[index];
    if (!hit) return;
    setVisited({ query, filter, index });
    goToHit(hit);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const offset = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!offset || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    visit(active + offset < 0 ? hits.length - 1 : (active + offset) % hits.length);
  };
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    closeSearch();
    document.querySelector<HTMLElement>('[data-timeline]')?.focus();
  };

  return (
    <search aria-label={t.theTrace} className="block" onKeyDown={closeOnEscape}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5 ps-3 pe-2 pb-2 @lg:ps-4">
        <input
          ref={input}
          aria-label={t.search}
          placeholder={t.everyBranch}
          className="field w-auto flex-1 basis-40 @max-xl:basis-full"
          value={query}
          // A pasted page of text would be more than a regular expression can hold.
          maxLength={1000}
          onChange={({ target }) => useNavigation.setState({ query: target.value })}
          onKeyDown={onKeyDown}
        />
        <Filters filter={filter} />
        <IconButton label={t.close} icon={X} className="ms-auto" onClick={closeSearch} />
      </div>
      {query && (
        <div className="border-t">
          <p role="status" className="px-3 py-1 text-xs text-muted @lg:px-4">
            {describe(found, active)}
          </p>
          <VirtualList
            label={t.matches}
            items={hits}
            rowPx={26}
            active={active}
            className="max-h-[min(9.75rem,20dvh)]"
          >
            {(hit, index) => <HitButton hit={hit} isActive={index === active} onClick={() => visit(index)} />}
          </VirtualList>
        </div>
      )}
    </search>
  );
}

function describe({ hits, done }: Found, active: number): string {
  if (!done) return t.searching;
  if (hits.length === 0) return t.noMatch;
  const count = hits.length;
  return active < 0 ? t.found({ count }) : t.position({ position: formatCount(active + 1), count });
}

function HitButton({
  hit,
  isActive,
  onClick,
}: {
  hit: Hit;
  isActive: boolean;
  onClick: () => void;
}): ReactNode {
  const { branch, place, label, excerpt } = hit;
  const branchName = useWorkbench(({ conversation }) => {
    const { name, chapters } = storyOf(conversation, branch);
    return chapters.length < conversation.branches.length && name;
  });
  return (
    <button
      type="button"
      aria-current={isActive}
      className="flex h-full w-full items-center gap-2 px-3 text-start text-xs whitespace-nowrap hover:bg-hover aria-[current=true]:bg-selected @lg:px-4"
      onClick={onClick}
    >
      <code className="w-26 shrink-0 text-muted">
        {place.message === undefined ? 'set-up' : pathOf({ message: Math.max(place.message, 0) })}
      </code>
      <code className="w-36 shrink-0 truncate @max-xl:hidden">{label}</code>
      <span className="min-w-0 flex-1 truncate text-sm">
        {excerpt[0]}
        <mark className="rounded-xs bg-warn/25 text-ink">{excerpt[1]}</mark>
        {excerpt[2]}
      </span>
      {branchName && <span className="max-w-24 truncate text-muted">{branchName}</span>}
    </button>
  );
}

function choicesIn(entries: readonly PairedMessage[]): Record<'tools' | 'types', Set<string>> {
  const [tools, types] = [new Set<string>(), new Set<string>()];
  for (const { message, calls } of entries) {
    for (const { block } of calls) tools.add(toolNameOf(block));
    for (const block of blocksOf(message)) for (const type of typesIn(block)) types.add(type);
  }
  return { tools, types };
}

function Filters({ filter }: { filter: BlockFilter }): ReactNode {
  // The field is there to type in before a long history has been gone over.
  const history = useDeferredValue<History | null>(useHistory(), null);
  const { tools, types } = useMemo(() => choicesIn(history?.pairing.entries ?? []), [history]);
  const change = (fields: BlockFilter): void => useNavigation.setState({ filter: { ...filter, ...fields } });
  return (
    <>
      <Choice
        label={t.filterTool}
        any={t.anyTool}
        options={tools}
        value={filter.tool}
        onChange={(tool) => change({ tool })}
      />
      <Choice
        label={t.filterBlock}
        any={t.anyBlock}
        options={types}
        value={filter.type}
        onChange={(type) => change({ type })}
      />
      <Checkbox checked={filter.failed ?? false} onChange={(failed) => change({ failed })}>
        {t.errors}
      </Checkbox>
    </>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly any: string;
  readonly options: ReadonlySet<string>;
  readonly value: string | undefined;
  readonly onChange: (value: string) => void;
}

function Choice({ label, any, options, value = '', onChange }: ChoiceProps): ReactNode {
  // The chosen one stays listed in a branch that lacks it.
  const listed = [...new Set([...options, value])].filter(Boolean).sort();
  return (
    <select
      aria-label={label}
      className="field w-28"
      value={value}
      onChange={({ target }) => onChange(target.value)}
    >
      <option value="">{any}</option>
      {listed.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}
