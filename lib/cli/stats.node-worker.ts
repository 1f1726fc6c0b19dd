import { exposeToParent } from '@/lib/platform/node-thread';
import { runStatsJob } from './stats-job';

exposeToParent(runStatsJob);
