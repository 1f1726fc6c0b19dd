import { expect, test } from 'vitest';
import { blankMcpTokens, takeMcpTokens, withMcpTokens } from './credentials';

test('a token leaves the request and comes back for the same URL', () => {
  const body = { mcp_servers: [{ name: 'a', url: 'https://example.com', authorization_token: 'secret' }] };
  const { params, tokens } = takeMcpTokens(body);
  expect(JSON.stringify(params)).not.toContain('secret');
  expect(withMcpTokens(params, tokens)).toEqual(body);
});

test.each([
  '{"authorization_token": "SECRET',
  '{"authorization_token": "Bearer SECRET", "name": "a"',
  '{"authorization_token" "SECRET"}',
  '{"authorization_token: "SECRET"}',
  '{authorization_token": "SECRET"}',
  '{"url": "https://example.com, "authorization_token": "SECRET"}',
  '["authorization_token":\n  SECRET]',
  "{'name': 'a', 'authorization_token': 'SECRET'}",
  'dict(authorization_token="SECRET")',
])('a token is blanked in text that does not parse yet: %s', (text) => {
  expect(blankMcpTokens(text)).toBe(text.replace(/(Bearer )?SECRET/, ''));
});

test.each([
  '{"description": "Pass the authorization_token header",',
  '{"description": "authorization_token: the key", ',
  '{"description": "Still typing the authorization_token = value',
  '{"description: "Pass the authorization_token header"}',
  String.raw`{"description": "As in {\"authorization_token\": \"abc\"}"`,
  "{'description': 'Set authorization_token: always'}",
  '{"name": "authorization_token" "description": "a"}',
  '{"properties": {"authorization_token": {"type": "string"}}, "required": ["authorization_token", "a"]',
])('text that only speaks of the field is kept: %s', (text) => {
  expect(blankMcpTokens(text)).toBe(text);
});
