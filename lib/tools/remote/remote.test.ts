import { describe, expect, test, vi } from 'vitest';
import { Pairing } from '@/lib/protocol/pairing';
import { markOf, placeText } from './marks';
import { cannotRewind } from '../kinds';
import { createResultSources } from '../sources';
import { remoteSources } from './sources';

describe('marks', () => {
  /** The mark of the last call. Each step is a call, and the data of the picture or the text that it returned. */
  function lastMark(toolset_name, ...steps) {
    const messages = steps.flatMap(([name, input, data, text], index) => {
      const content = data
        ? [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }]
        : text;
      return [
        { role: 'assistant', content: [{ type: 'tool_use', id: `${index}`, toolset_name, name, input }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: `${index}`, content }] },
      ];
    });
    const pairing = new Pairing(messages);
    return markOf(pairing.entries.at(-2).calls[0], pairing);
  }
  const shot = ['screenshot', {}, 'SEEN'];
  const screenshot = 'data:image/png;base64,SEEN';
  const click = ['left_click', { target: { type: 'coordinate', x: 0, y: 2 } }];

  test('lie on the last whole screenshot before the call', () => {
    const zoom = ['zoom', { region: [1, 2, 3, 4] }, 'PART'];
    expect(lastMark('browser', shot, zoom, click)).toMatchObject({ at: { x: 0, y: 2 }, screenshot });
    expect(lastMark('computer', shot, zoom)).toMatchObject({
      from: { x: 1, y: 2 },
      at: { x: 3, y: 4 },
      screenshot,
    });
  });

  test('are read from the older computer tool', () => {
    const scroll = { action: 'scroll', coordinate: [5, 6], scroll_direction: 'down' };
    const mark = lastMark(undefined, ['computer', { action: 'key' }, 'SEEN'], ['computer', scroll, 'AFTER']);
    expect(mark).toEqual({ action: 'scroll', at: { x: 5, y: 6 }, direction: 'down', screenshot });
  });

  test('of a call by reference come from its result, while the screenshot is still true', () => {
    const target = { type: 'ref', ref: 'ref_1' };
    const byRef = ['left_click', { target }, undefined, placeText('ref_1', { x: 7.4, y: 8 })];
    expect(lastMark('browser', shot, ['find', {}], byRef)).toMatchObject({ at: { x: 7, y: 8 }, screenshot });
    expect(lastMark('browser', shot, ['scroll_to', { target }], byRef)).toBeUndefined();
  });

  test('are left out where there is no point, or no picture of that page', () => {
    expect(lastMark('browser', shot, ['navigate', {}], click)).toBeUndefined();
    expect(
      lastMark('browser', shot, ['left_click', { target: { type: 'ref', ref: 'ref_1' } }]),
    ).toBeUndefined();
    expect(lastMark('computer', shot, ['left_click', { coordinate: '5, 6' }])).toBeUndefined();
  });
});

describe('sources', () => {
  const mcp = { definition: { name: 'a' }, source: { kind: 'mcp', mcp: { server: 's', tool: 't' } } };
  const older = { definition: { type: 'computer_20250124', display_width_px: 800, display_height_px: 600 } };

  async function posted(tool, input, isApproved) {
    const post = vi.fn(async () => ({ content: 'Done' }));
    const sources = createResultSources(
      remoteSources({
        post,
        conversationId: () => 'one',
        hasResultFrom: () => true,
        takeApproval: () => isApproved,
      }),
    );
    await sources(tool)({ id: 'id', name: 'name', input }, {});
    return post.mock.lastCall?.[0].body;
  }

  test('an MCP call is sent only once it is approved', async () => {
    expect(await posted(mcp, { a: 1 }, false)).toBeUndefined();
    expect(await posted(mcp, { a: 1 }, true)).toEqual({ server: 's', tool: 't', id: 'id', input: { a: 1 } });
  });

  test('an older computer tool runs as the toolset, at its own size', async () => {
    expect(await posted(older, { action: 'screenshot' })).toMatchObject({
      toolset: 'computer',
      continues: true,
      member: 'screenshot',
      viewport: { width: 800, height: 600 },
    });
  });

  test('only what runs outside the page cannot rewind', () => {
    const others = [{ ...older, source: { kind: 'manual' } }, { definition: { type: 'bash_20250124' } }];
    expect([mcp, older, ...others].map(cannotRewind)).toEqual([true, true, false, false]);
  });
});
