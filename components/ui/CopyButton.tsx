import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import t from '@/lib/messages/en/shell';
import { notifyError } from '@/lib/store/notices';
import { Button, type ButtonProps } from './Button';

const CONFIRMATION_MS = 1500;

/** `text` is a function, so that a large value is serialised only when it is asked for. */
export function CopyButton({
  text,
  children = t.copy,
  ...props
}: ButtonProps & { text: () => string | Promise<Blob> }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    const content = text();
    // The clipboard must be asked during the click, even for what is still being written.
    if (typeof content === 'string') await navigator.clipboard.writeText(content);
    else await navigator.clipboard.write([new ClipboardItem({ 'text/plain': content })]);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  };
  return (
    <Button small icon={copied ? Check : Copy} onClick={() => void copy().catch(notifyError)} {...props}>
      {children}
    </Button>
  );
}
