import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventsOf, writeEvent } from '@/lib/model/sse';
import { record, Recorder } from './recorder';

const KEY = 'planted/0123456789+abcdefghij';
const head = (status, type = 'application/json') => ({
  status,
  headers: new Headers({ 'content-type': type }),
});
const STREAM = head(200, 'text/event-stream');
const saying = (text) => ({ role: 'assistant', content: [{ type: 'text', text }], stop_reason: 'end_turn' });
const streamOf = (text) => eventsOf(saying(text)).map(writeEvent);
const errorOf = (message) => ({ type: 'error', error: { type: 'api_error', message } });
const QUOTING = errorOf(`Bad key ${KEY}.`);
const BROKEN_STREAM = [...streamOf('你好').slice(0, 3), writeEvent(QUOTING)].join('');

/** All that leaves a recorder, given the body cut at these places. */
function recorded(responseHead, body, cuts) {
  let passedOn = '';
  const recorder = new Recorder(responseHead, [KEY], (text) => (passedOn += text));
  const places = [0, ...cuts.toSorted((a, b) => a - b)];
  const partials = places.map((start, index) => {
    recorder.write(body.slice(start, places[index + 1]));
    return recorder.soFar();
  });
  return { outcome: recorder.end(), partials, passedOn };
}

test.each([
  ['an error event', STREAM, BROKEN_STREAM],
  ['an error event, with CRLF', STREAM, BROKEN_STREAM.replaceAll('\n', '\r\n')],
  ['an error event without its blank line', STREAM, BROKEN_STREAM.trimEnd()],
  ['an error event that escapes it', STREAM, BROKEN_STREAM.replace('/', '\\/').replace('+', '\\u002B')],
  ['a comment', STREAM, `: for ${encodeURIComponent(KEY)}\n${streamOf('Hello').join('')}`],
  ['a 401', head(401), JSON.stringify(QUOTING)],
  ['a 401 that calls itself a stream', head(401, 'text/event-stream'), JSON.stringify(QUOTING)],
  ['a page', head(200, 'text/html'), `<p>\n${KEY}\n</p>`],
  ['a response', head(200), JSON.stringify(saying(KEY))],
])('wherever the chunks end, a key in %s never comes out', (_, responseHead, body) => {
  const whole = recorded(responseHead, body, []);
  expect(whole.passedOn).toBe(body.replace(/planted.*?abcdefghij/, '[key]'));
  fc.assert(
    fc.property(fc.array(fc.nat(body.length), { maxLength: 60, size: 'max' }), (cuts) => {
      const split = recorded(responseHead, body, cuts);
      expect([split.outcome, split.passedOn]).toEqual([whole.outcome, whole.passedOn]);
      expect(JSON.stringify(split)).not.toMatch(/planted|abcdefghij/);
    }),
    { seed: 12, numRuns: 100 },
  );
});

test('a body that breaks off inside a key keeps none of it', () => {
  const body = BROKEN_STREAM.slice(0, BROKEN_STREAM.indexOf('abcdefghij'));
  expect(JSON.stringify(recorded(STREAM, body, []))).not.toContain('planted');
});

test('a key that the model spells over several events is kept neither whole nor in pieces', () => {
  const outcome = record(STREAM, streamOf(`It is ${KEY}`).join(''), [KEY]);
  expect(outcome).toMatchObject({ response: saying('It is [key]') });
  expect(outcome.sse).toBeUndefined();
});

test('what the model says is left alone where it only resembles a key, or the key is a word', () => {
  const text = 'Ask anything: sk-0123456789abcdefghijk';
  const sse = streamOf(text).join('');
  expect(record(STREAM, sse, ['anything'])).toMatchObject({ response: saying(text), sse });
  expect(record(head(200), JSON.stringify(saying(text)), ['anything']).response).toEqual(saying(text));
});

test('an error loses a short key too, and keeps its prose', () => {
  const error = errorOf('Invalid bearer token. Got anything');
  const { failure, sse } = record(STREAM, writeEvent(error), ['anything']);
  expect(failure.message).toBe('Invalid bearer token. Got [key]');
  expect(sse).not.toContain('anything');
});

test('a body too deep to search for keys is a failure, and is not kept', () => {
  const body = `{"content":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  expect(record(head(200), body, [KEY])).toEqual({ failure: expect.objectContaining({ type: 'api_error' }) });
});
