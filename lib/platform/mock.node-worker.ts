import { mockWorker } from '@/lib/tools/mocks/worker';
import { exposeToParent } from './node-thread';

exposeToParent(mockWorker);
