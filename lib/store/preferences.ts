import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import type { PriceList } from '@/lib/protocol/prices';

interface Preferences {
  /** How many requests one Run may send. */
  readonly requestLimit: number;
  readonly prices: PriceList;
}

export const usePreferences = create<Preferences>()(
  persist(() => ({ requestLimit: DEFAULT_REQUEST_LIMIT, prices: {} }), { name: 'loopstep:preferences' }),
);
