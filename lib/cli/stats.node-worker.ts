import { exposeToParent } from '@/lib/platform/node-thread';
import { runStatsJobs } from './stats-job';

exposeToParent(runStatsJobs);
