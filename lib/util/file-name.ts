/** The last part of a POSIX or Windows path. */
export const fileNameOf = (path: string): string => path.replace(/^.*[\\/]/, '');

export const isNamedAsSuite = (path: string): boolean => /\.suite\.(ya?ml|json)$/i.test(path);

let numeric: Intl.Collator | undefined;

/** Puts `2-request.json` before `10-request.json`. */
export const compareNames = (a: string, b: string): number =>
  (numeric ??= new Intl.Collator('en', { numeric: true })).compare(a, b);

export const byName = (a: { readonly name: string }, b: { readonly name: string }): number =>
  compareNames(a.name, b.name);
