import clsx from 'clsx';
import { CircleX, Lightbulb, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Severity } from '@/lib/contract/rule';
import t from '@/lib/messages/en/problems';

const LOOKS = {
  error: { Icon: CircleX, colour: 'text-danger' },
  warning: { Icon: TriangleAlert, colour: 'text-warn' },
  advice: { Icon: Lightbulb, colour: 'text-muted' },
};

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  const { Icon, colour } = LOOKS[severity];
  return (
    <Icon
      role="img"
      aria-hidden={false}
      aria-label={t[`severity:${severity}`]}
      size={14}
      className={clsx('mt-[0.2em] shrink-0', colour)}
    />
  );
}
