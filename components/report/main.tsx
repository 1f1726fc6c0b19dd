// The entry of the HTML report's viewer. See scripts/build-report.ts.
import { startTransition } from 'react';
import { createRoot } from 'react-dom/client';
import { Boundary } from '@/components/ui/Boundary';
import { messageOf } from '@/lib/protocol/failure';
import { openReport } from '@/lib/store/report';
import { Report } from './Report';

const root = document.getElementById('report') as HTMLElement;

openReport().then(
  () =>
    // A transition is rendered in slices.
    startTransition(() =>
      createRoot(root).render(
        <Boundary>
          <Report />
        </Boundary>,
      ),
    ),
  (error: unknown) => root.querySelector('p')?.replaceChildren(messageOf(error)),
);
