import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { APPLY_SAVED_THEME } from '@/lib/store/theme-script';
import './globals.css';

export const metadata: Metadata = {
  title: 'Loopstep',
  description: "A visual playground and debugger for Claude's tool use",
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{APPLY_SAVED_THEME}</script>
      </head>
      <body>{children}</body>
    </html>
  );
}
