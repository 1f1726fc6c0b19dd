import { shellWorker } from '@/lib/tools/sandbox/shell';
import { exposeToParent } from './node-thread';

exposeToParent(shellWorker);
