import { expose } from 'comlink';
import { mockWorker } from '@/lib/tools/mocks/worker';

expose(mockWorker);
