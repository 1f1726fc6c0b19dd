import { SHORTEST_KEY } from '@/lib/protocol/credentials';

/** This process's variables, less those that may hold the API key. */
export function environmentWithoutKeys(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('ANTHROPIC_')));
}

const CREDENTIAL_NAME = /^(ANTHROPIC_|CLAUDE_CODE_OAUTH_|CLAUDE_API_KEY$|AWS_BEARER_TOKEN_BEDROCK$)/i;

/** For the user's own code, which needs its settings: all but Claude's credentials, under whatever name. */
export function environmentForOwnCode(): Record<string, string> {
  const { ANTHROPIC_API_KEY = '', ANTHROPIC_AUTH_TOKEN = '' } = process.env;
  const keys = [ANTHROPIC_API_KEY.trim(), ANTHROPIC_AUTH_TOKEN.trim()].filter(
    (key) => key.length >= SHORTEST_KEY,
  );
  const holdsKey = (value: string): boolean => ['sk-ant-', ...keys].some((key) => value.includes(key));
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = '']) =>
      CREDENTIAL_NAME.test(name) || holdsKey(value) ? [] : [[name, value]],
    ),
  );
}
