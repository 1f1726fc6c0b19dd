/** The last part of a POSIX or Windows path. */
export const fileNameOf = (path: string): string => path.replace(/^.*[\\/]/, '');

export const isNamedAsSuite = (path: string): boolean => /\.suite\.(ya?ml|json)$/i.test(path);
