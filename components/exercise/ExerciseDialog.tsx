import { Download, Play } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { download } from '@/components/ui/download';
import { Empty, Sentence } from '@/components/ui/Note';
import { exerciseFrom } from '@/lib/lessons/exercise';
import t from '@/lib/messages/en/exercise';
import { loadEngine } from '@/lib/store/controls';
import { openLessonText } from '@/lib/store/lesson/own';
import { useModel } from '@/lib/store/model';
import { explain } from '@/lib/store/notices';
import { closeDialog } from '@/lib/store/ui';
import { currentConversation } from '@/lib/store/workbench';

/** By the text as it was made, so that to close the dialog or to play the lesson loses no rewording. */
const reworded = new Map<string, string>();

export default function ExerciseDialog(): ReactNode {
  // A run may go on behind the dialog.
  const [conversation] = useState(currentConversation);
  const [{ made, error }, settle] = useState<{ made?: string; error?: string }>({});
  useEffect(() => {
    const { apiKey, mcpTokens } = useModel.getState();
    loadEngine()
      .then(({ resultSources }) =>
        exerciseFrom(conversation, resultSources, [apiKey, ...Object.values(mcpTokens)]),
      )
      .then(
        (text) => settle({ made: text }),
        (failure: unknown) => settle({ error: explain(failure) }),
      );
  }, [conversation]);
  return (
    <Dialog title={t.make} wide={!error}>
      {made ? (
        <Exercise made={made} name={`${conversation.title}.lesson.md`} />
      ) : (
        <Empty>
          <p role={error ? 'alert' : 'status'}>
            <Sentence>{error ?? t.making}</Sentence>
          </p>
        </Empty>
      )}
    </Dialog>
  );
}

function Exercise({ made, name }: { made: string; name: string }): ReactNode {
  const [text, setText] = useState(reworded.get(made) ?? made);
  const [fault, setFault] = useState<string>();
  const reword = (edited: string): void => {
    reworded.set(made, edited);
    setText(edited);
    setFault(undefined);
  };
  const play = (): void =>
    void openLessonText(text).then(closeDialog, (failure: unknown) => setFault(explain(failure)));
  return (
    <>
      <div className="flex flex-wrap items-start gap-2">
        <p className="flex-1 basis-64 text-sm text-muted">{t.about}</p>
        <Button icon={Download} onClick={() => download(name, new Blob([text], { type: 'text/markdown' }))}>
          {t.download}
        </Button>
        <Button variant="primary" icon={Play} onClick={play}>
          {t.play}
        </Button>
      </div>
      {fault && (
        <p role="alert" className="text-sm text-danger">
          <Sentence>{fault}</Sentence>
        </p>
      )}
      <textarea
        aria-label={t.file}
        dir="ltr"
        spellCheck={false}
        className="field h-[58dvh] resize-none font-mono text-sm"
        value={text}
        onChange={({ target }) => reword(target.value)}
      />
    </>
  );
}
