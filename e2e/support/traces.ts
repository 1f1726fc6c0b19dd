export const user = (content: unknown): object => ({ role: 'user', content });
export const assistant = (content: unknown): object => ({ role: 'assistant', content });

export const call = (id: string, name: string, input: object = {}): object => ({
  type: 'tool_use',
  id,
  name,
  input,
});

export const result = (id: string, content: unknown, fields: object = {}): object => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  ...fields,
});

export const request = (messages: object[]): object => ({
  model: 'claude-sonnet-5-6',
  max_tokens: 1024,
  messages,
});

export const jsonLines = (values: object[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join('');
