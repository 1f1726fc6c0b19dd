import { startLoopstep } from './server';

// The server that most browser tests share. Playwright starts this, and ends it with its children.
await startLoopstep(['--port', process.argv[2]]);
