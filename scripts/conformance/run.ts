import { modulesIn } from '../modules';
import type { Check } from './check';
import { hasRecordings, SHARED } from './recordings';

if (!hasRecordings()) {
  console.error(`No recordings at ${SHARED}. Set LOOPSTEP_SHARED to the folder that holds them.`);
  process.exit(2);
}

for await (const [name, check] of modulesIn<Check>(new URL('checks/', import.meta.url))) {
  const { lines, faults } = await check();
  console.log([name, ...lines, ...faults.map((fault) => `FAULT ${fault}`)].join('\n  '));
  if (faults.length > 0) process.exitCode = 1;
}
