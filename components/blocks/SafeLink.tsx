import type { ReactNode } from 'react';

/** A link from a trace. Anything but a web address stays text. */
export function SafeLink({ href, children }: { href: string; children?: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return children || href;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link wrap-anywhere">
      {children || href}
    </a>
  );
}
