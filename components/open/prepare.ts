import { expectImport } from '@/lib/store/import';

/** While the user is still choosing a file, loads what reading and showing it will need. */
export function prepareToOpen(): void {
  expectImport();
  void Promise.allSettled([
    import('./ImportBar'),
    import('@/components/navigate/Navigator'),
    import('@/components/blocks/Markdown'),
  ]);
}
