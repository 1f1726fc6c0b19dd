import { existsSync } from 'node:fs';
import { chromium, type Browser } from 'playwright-core';
import { findChromium, QUIET_CHROMIUM_FLAGS } from '../chromium-path';
import { environmentWithoutKeys } from '../environment';

const HOW_TO_GET =
  'Chromium was not found. Install it with your package manager or with `npx playwright-core install chromium`, or name a Chrome or Chromium in LOOPSTEP_CHROMIUM.';

/** What would otherwise go around a proxy: name look-ups and WebRTC. */
const PROXY_ONLY_FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** A headless Chromium with a fresh profile, whose only way out is the proxy. */
export async function launchChromium(proxy: string): Promise<Browser> {
  const executablePath = await findChromium();
  if (!executablePath || !existsSync(executablePath)) throw new Error(HOW_TO_GET);
  const launch = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      args: [...QUIET_CHROMIUM_FLAGS, ...PROXY_ONLY_FLAGS, '--disable-smooth-scrolling'],
      // Chromium reaches loopback addresses directly unless it is told not to.
      proxy: { server: proxy, bypass: '<-loopback>' },
      env: environmentWithoutKeys(),
      // The command closes its services on these signals, and then ends by itself.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  // Chromium's own sandbox cannot start as root, or in most containers.
  return launch(true).catch(() => launch(false));
}
