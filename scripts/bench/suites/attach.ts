import { setTimeout as sleep } from 'node:timers/promises';
import { startLoopstep } from '@/e2e/support/server';
import { rawRequest, startStub } from '@/e2e/support/server-stub';
import { median, type Figure } from '../suite';

const STREAMS = 50;
const ROUNDS = 8;
const EVENTS = 20;
const EVENT_GAP_MS = 20;
const REQUEST = JSON.stringify({ stream: true, messages: [{ role: 'user', content: 'word '.repeat(4000) }] });

const eventsFor = (name: unknown): string[] =>
  Array.from({ length: EVENTS }, (_, index) => `event: ping\ndata: ["${String(name)}", ${index}]\n\n`);

/** Fifty programs that each stream one response after another, their starts spread over `spreadMs`. */
async function load(
  origin: string,
  rounds: number,
  spreadMs: number,
): Promise<{ firstByte: number; broken: number }> {
  const firstBytes: number[] = [];
  let broken = 0;
  const programs = Array.from({ length: STREAMS }, async (_, program) => {
    await sleep((program * spreadMs) / STREAMS);
    for (let round = 0; round < rounds; round++) {
      const name = `${program}.${round}`;
      const startedAt = performance.now();
      const answer = await rawRequest(
        `${origin}/v1/messages`,
        { method: 'POST', headers: { name } },
        REQUEST,
      );
      let received = '';
      for await (const chunk of answer) {
        if (!received) firstBytes.push(performance.now() - startedAt);
        received += String(chunk);
      }
      if (received !== eventsFor(name).join('')) broken++;
    }
  });
  await Promise.all(programs);
  return { firstByte: median(firstBytes), broken };
}

export default async function* attach(): AsyncIterable<Figure> {
  const upstream = await startStub((request, response) => {
    const events = eventsFor(request.resume().headers.name);
    const send = (): void => {
      response.write(events.shift());
      if (events.length > 0) setTimeout(send, EVENT_GAP_MS);
      else response.end();
    };
    request.on('end', send);
  });
  const loopstep = await startLoopstep(['--attach', 'api', '--upstream', upstream.origin]);
  try {
    const direct = await load(upstream.origin, ROUNDS, EVENTS * EVENT_GAP_MS);
    const through = await load(loopstep.origin, ROUNDS, EVENTS * EVENT_GAP_MS);
    const directBurst = await load(upstream.origin, 1, 0);
    const burst = await load(loopstep.origin, 1, 0);
    const added = through.firstByte - direct.firstByte;
    yield {
      name: `added to the first byte, ${STREAMS} streams under way (median)`,
      value: added,
      unit: 'ms',
      target: 5,
    };
    yield {
      name: `the same, where all ${STREAMS} begin in one instant`,
      value: burst.firstByte - directBurst.firstByte,
      unit: 'ms',
    };
    yield {
      name: 'streams that were cut or mixed',
      value: through.broken + burst.broken,
      unit: 'streams',
      target: 0,
    };
  } finally {
    upstream.close();
    await loopstep.stop();
  }
}
