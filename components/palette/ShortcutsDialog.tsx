import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { Keys } from './Keys';
import { titledGroups } from './titles';
import t from '@/lib/messages/en/palette';

export default function ShortcutsDialog(): ReactNode {
  return (
    <Dialog title={t.shortcuts}>
      <div tabIndex={0} data-autofocus className="gap-6 outline-none sm:columns-2">
        {Object.entries(titledGroups()).map(([group, commands]) => (
          <section key={group} className="break-inside-avoid pb-3">
            <h3 className="pb-1 text-xs font-medium text-muted">{group}</h3>
            <dl>
              {commands
                .filter(({ key }) => key)
                .map((command) => (
                  <div key={command.title} className="flex items-center justify-between gap-2 py-0.5 text-sm">
                    <dt>{command.title}</dt>
                    <dd>
                      <Keys command={command} />
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="text-xs text-muted">{t.shortcutsHint}</p>
      {!process.env.LOOPSTEP_REPORT && (
        <a
          className="link w-fit text-xs"
          href={`${process.env.LOOPSTEP_BASE_PATH}/THIRD-PARTY-NOTICES.txt`}
          target="_blank"
        >
          {t.notices}
        </a>
      )}
    </Dialog>
  );
}
