import { expect, test } from 'vitest';
import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import { parcelsOf } from './import-parcels';

test('a large batch is cut into parcels that join up again, and only the last is whole', () => {
  const builder = new TreeBuilder('test');
  const head = builder.addHistory(
    Array.from({ length: 4000 }, (_, index) => ({ role: 'user', content: `${index}` })),
  );
  builder.addBranch({ name: 'main', head, setup: builder.addSetup({}) });
  const update = builder.takeUpdate();
  const parcels = [...parcelsOf({ updates: [update], progress: 1 })];
  expect(parcels.map(({ whole }) => whole)).toEqual([false, false, true]);
  expect(parcels.flatMap(({ updates }) => updates).reduce(applyUpdate, undefined)).toEqual(
    applyUpdate(undefined, update),
  );
});

test('few messages are cut too where they are large', () => {
  const builder = new TreeBuilder('test');
  const image = { type: 'image', source: { type: 'base64', data: 'A'.repeat(1_000_000) } };
  const head = builder.addHistory(Array.from({ length: 40 }, () => ({ role: 'user', content: [image] })));
  builder.addBranch({ name: 'main', head, setup: builder.addSetup({}) });
  const parcels = [...parcelsOf({ updates: [builder.takeUpdate()], progress: 1 })];
  expect(parcels.map(({ updates }) => updates[0]?.page.messages.length)).toEqual([14, 14, 12]);
});
