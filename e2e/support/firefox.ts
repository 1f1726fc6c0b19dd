import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const ON_MACOS = '/Applications/Firefox.app/Contents/MacOS/firefox';

/** The one named in `LOOPSTEP_FIREFOX`, else one that is installed. */
export function findFirefox(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = ['firefox-esr', 'firefox', 'firefox.exe'].flatMap((command) =>
    folders.map((folder) => join(folder, command)),
  );
  return process.env.LOOPSTEP_FIREFOX || [...onPath, ON_MACOS].find(existsSync);
}

/** With no name resolved and no proxy, Firefox cannot call Mozilla's services. The tests use addresses alone. */
export const QUIET_FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'dom.push.connection.enabled': false,
};
