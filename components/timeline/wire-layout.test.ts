import { expect, test } from 'vitest';
import { layWires } from './wire-layout';

const GUTTER = { right: 40, top: 0, bottom: 1000 };
const plug = (end, callId, y, more = {}) => ({
  end,
  callId,
  x: end === 'call' ? 200 : 40,
  y,
  order: 0,
  of: 1,
  isLate: false,
  isAnswered: true,
  ...more,
});
const ends = (wires) => wires.map(({ from, to }) => [from?.y, to?.y]);
const trackOf = ({ path }) => Number(/Q([\d.]+)/.exec(path)[1]);

test('parallel calls get a track each, in whatever order their results come', () => {
  const [a, b] = [
    { order: 0, of: 2 },
    { order: 1, of: 2 },
  ];
  const wires = layWires(
    [
      plug('call', 'a', 10, a),
      plug('call', 'b', 50, b),
      plug('result', 'b', 90, b),
      plug('result', 'a', 130, a),
    ],
    GUTTER,
  );
  expect(ends(wires)).toEqual([
    [50, 90],
    [10, 130],
  ]);
  expect(wires.map(trackOf)).toEqual([21, 28]);
});

test('a line whose other end is off the page runs to the edge, and a call with no result has none', () => {
  const wires = layWires(
    [plug('result', 'a', 50), plug('call', 'b', 90), plug('call', 'c', 130, { isAnswered: false })],
    GUTTER,
  );
  expect(ends(wires)).toEqual([
    [undefined, 50],
    [90, undefined],
  ]);
  expect(wires[0].path).toMatch(/^M28 0 /);
  expect(wires[1].path).toMatch(/V1000$/);
});

test('an id that is used again joins the nearest call', () => {
  const plugs = [
    plug('call', 'a', 10),
    plug('result', 'a', 50),
    plug('call', 'a', 90),
    plug('result', 'a', 130),
  ];
  expect(ends(layWires(plugs, GUTTER))).toEqual([
    [10, 50],
    [90, 130],
  ]);
});

test('a late result keeps clear of the lines that it passes', () => {
  const late = { isLate: true };
  const plugs = [
    plug('call', 'a', 10, late),
    plug('call', 'b', 50, { order: 5, of: 6 }),
    plug('result', 'a', 90, late),
  ];
  const [far, near] = layWires(plugs, GUTTER).map(trackOf);
  expect(far).toBeLessThan(near - 3);
});

test('an awaited result whose call is off the page draws no line over the earlier rows', () => {
  const wires = layWires(
    [plug('call', 'a', 10), plug('result', 'a', 50), plug('awaited', 'z', 9000)],
    GUTTER,
  );
  expect(wires[1].path).toMatch(/^M28 8988 /);
});
