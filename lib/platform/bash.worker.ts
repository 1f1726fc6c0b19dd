import { expose } from 'comlink';
import { shellWorker } from '@/lib/tools/sandbox/shell';

expose(shellWorker);
