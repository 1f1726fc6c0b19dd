/** This process's variables, less those that may hold the API key. */
export function environmentWithoutKeys(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('ANTHROPIC_')));
}
