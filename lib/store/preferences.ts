import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';

interface Preferences {
  /** How many requests one Run may send. */
  readonly requestLimit: number;
}

export const usePreferences = create<Preferences>()(
  persist(() => ({ requestLimit: DEFAULT_REQUEST_LIMIT }), { name: 'loopstep:preferences' }),
);
