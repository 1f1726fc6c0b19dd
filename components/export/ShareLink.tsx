import { Download } from 'lucide-react';
import { Suspense, use, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { CopyButton } from '@/components/ui/CopyButton';
import { Checkbox } from '@/components/ui/Field';
import { formatCount, plural } from '@/components/ui/format';
import { Note } from '@/components/ui/Note';
import type { Conversation } from '@/lib/conversation/conversation';
import { storiesIn } from '@/lib/conversation/story';
import { MAX_LINK_CHARACTERS } from '@/lib/formats/export/link';
import { EXPORTERS } from '@/lib/formats/export/list';
import { withoutKeys } from '@/lib/protocol/credentials';
import { labelOf } from '@/lib/protocol/tools';
import { linkTo } from '@/lib/store/share';
import { useModel } from '@/lib/store/model';
import { notifyError } from '@/lib/store/notices';
import { saveAs } from './save-as';

const NAMES_SHOWN = 8;

function contentsOf(conversation: Conversation): string[] {
  const { title, tree, branches } = conversation;
  const stories = storiesIn(conversation).length;
  const setups = [...branches.map(({ setup }) => setup), ...tree.setups];
  const tools = setups.flatMap((setup) => setup.tools);
  const names = [...new Set(tools.map(({ definition }) => labelOf(definition)))];
  const mocked = new Set(tools.filter(({ source }) => source?.rules?.length).map(({ key }) => key));
  const hasState =
    tree.nodes.some(({ changes = {} }) => Object.keys(changes).length > 0) ||
    branches.some(({ edits = {} }) => Object.keys(edits).length > 0);
  return [
    `The title, "${title}"`,
    `${plural(tree.messages.length, 'message')}${stories > 1 ? ` on all ${stories} branches` : ''}, with any results and attachments`,
    `The request's parameters${setups.some(({ params }) => params.system) ? ' and system prompt' : ''}, as they are and as they were sent`,
    names.length > 0 &&
      `${plural(names.length, 'tool')}: ${names.slice(0, NAMES_SHOWN).join(', ')}${names.length > NAMES_SHOWN ? ', …' : ''}`,
    mocked.size > 0 && plural(mocked.size, 'mock'),
    hasState && "The sandbox's files and the mocks' state",
    'Breakpoints, and anything typed but not yet sent',
  ].filter((line) => line !== false);
}

/** The conversation with `[key]` for each key in it, and how those begin. */
function findKeys(conversation: Conversation): { cleaned: Conversation; keys: string[] } {
  const { apiKey, mcpTokens } = useModel.getState();
  const keys = new Set<string>();
  const cleaned = withoutKeys(conversation, [apiKey.trim(), ...Object.values(mcpTokens)], (key) =>
    keys.add(key),
  );
  return { cleaned, keys: [...keys].map((key) => `${key.slice(0, Math.min(10, key.length / 3))}…`) };
}

export function ShareLink({ conversation }: { conversation: Conversation }): ReactNode {
  const [{ original, cleaned, keys }] = useState(() => ({
    original: conversation,
    ...findKeys(conversation),
  }));
  const [keepsKeys, setKeepsKeys] = useState(false);
  const shared = keepsKeys ? original : cleaned;
  const link = useMemo(() => linkTo(shared), [shared]);
  return (
    <div className="space-y-3 p-4 text-sm">
      <Note title="Anyone who has the link can read">
        <ul className="list-disc ps-5">
          {contentsOf(shared).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </Note>
      {keys.length > 0 && (
        <Note
          tone="warn"
          title={`The conversation seems to hold ${plural(keys.length, 'key')}`}
          className="space-y-2"
        >
          <p>
            <code className="block font-mono">{keys.slice(0, NAMES_SHOWN).join(', ')}</code>
            {keepsKeys
              ? 'Anyone who has the link can read and use what it holds.'
              : 'The link has [key] instead.'}
          </p>
          <Checkbox checked={keepsKeys} onChange={setKeepsKeys}>
            Share it unchanged
          </Checkbox>
        </Note>
      )}
      <p className="text-muted">
        Loopstep knows a key only by its look, or because you typed it as one, so check the messages and
        results for other secrets. The link holds no model source, approval or raw stream. Nothing is
        uploaded: the conversation is in the link itself. It opens wherever Loopstep is served at{' '}
        <code className="font-mono">{location.host}</code>.
      </p>
      <Suspense fallback={<p className="text-muted">Compressing…</p>}>
        <LinkOrFile conversation={shared} pending={link} />
      </Suspense>
    </div>
  );
}

function LinkOrFile({
  conversation,
  pending,
}: {
  conversation: Conversation;
  pending: Promise<string | undefined>;
}): ReactNode {
  const link = use(pending);
  if (!link) {
    return (
      <Note tone="warn" title="Too long for a link" className="space-y-2">
        <p>A link may have {formatCount(MAX_LINK_CHARACTERS)} characters. Send the file instead.</p>
        <Button
          variant="primary"
          icon={Download}
          onClick={() => void saveAs(EXPORTERS.loopstep, conversation).catch(notifyError)}
        >
          Download the Loopstep file
        </Button>
      </Note>
    );
  }
  return (
    <div className="flex items-center gap-2">
      <input
        aria-label="Link"
        readOnly
        className="field font-mono"
        value={link}
        onFocus={({ target }) => target.select()}
      />
      <span className="shrink-0 text-xs text-muted max-sm:hidden">{plural(link.length, 'character')}</span>
      <CopyButton variant="primary" small={false} text={() => link}>
        Copy link
      </CopyButton>
    </div>
  );
}
