import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

/** Without these, Chromium calls Google's services by itself. */
export const QUIET_CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** The one named in `LOOPSTEP_CHROMIUM`, else one on the PATH, else the one that Playwright installed. */
export async function findChromium(): Promise<string | undefined> {
  if (process.env.LOOPSTEP_CHROMIUM) return process.env.LOOPSTEP_CHROMIUM;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command))).find(
    existsSync,
  );
  if (onPath) return onPath;
  const { chromium } = await import('playwright-core');
  return [chromium.executablePath()].find(existsSync);
}
