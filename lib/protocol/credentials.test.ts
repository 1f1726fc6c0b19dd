import { expect, test } from 'vitest';
import { blankMcpTokens, takeMcpTokens, withMcpTokens } from './credentials';

test('a token leaves the request and comes back for the same URL', () => {
  const body = { mcp_servers: [{ name: 'a', url: 'https://example.com', authorization_token: 'secret' }] };
  const { params, tokens } = takeMcpTokens(body);
  expect(JSON.stringify(params)).not.toContain('secret');
  expect(withMcpTokens(params, tokens)).toEqual(body);
});

test('a token is blanked in text that does not parse yet', () => {
  expect(blankMcpTokens('{"authorization_token": "secr')).toBe('{"authorization_token": "');
});
