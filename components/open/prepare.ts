import { expectImport } from '@/lib/store/import';

/** While a file is still being chosen or fetched, loads what reading and showing it will need. */
export function prepareToOpen(): void {
  expectImport();
  void Promise.allSettled([
    import('./ImportBar'),
    import('@/components/navigate/Navigator'),
    import('@/components/blocks/Markdown'),
  ]);
}
