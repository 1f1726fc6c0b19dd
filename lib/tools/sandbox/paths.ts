export const MEMORIES = '/memories';
/** Where the shell starts, and what a relative path is relative to. */
export const WORKSPACE = '/workspace';

/** These always exist, and are not saved. */
export const STANDING_FOLDERS = ['/', MEMORIES, '/tmp', WORKSPACE];

export const segmentsOf = (path: string): string[] => path.split('/').filter((name) => name && name !== '.');

export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/')) || '/';

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const childOf = (folder: string, name: string): string => `${folder === '/' ? '' : folder}/${name}`;

/** True of the folder itself too. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(childOf(folder, ''));

/** The shell makes up what is in these each time it starts. */
export const isSystemPath = (path: string): boolean =>
  path === '/usr' || ['/bin', '/usr/bin', '/dev', '/proc'].some((folder) => isWithin(path, folder));

/** Each folder comes straight before what it holds. */
export function inTreeOrder(paths: Iterable<string>): string[] {
  return Array.from(paths, (path) => path.replaceAll('/', '\0'))
    .sort()
    .map((path) => path.replaceAll('\0', '/'));
}
