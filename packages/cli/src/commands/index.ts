import { registerCheck } from './check.ts';
import { registerCompletion } from './completion.ts';
import { registerExplain } from './explain.ts';
import { registerManager } from './manager.ts';
import { registerProxy } from './proxy.ts';
import { registerServe } from './serve.ts';
import type { Register } from './subcommand.ts';
import { registerStatus } from './status.ts';
import { registerUi } from './ui.ts';
import { registerWait } from './wait.ts';

export const COMMANDS: readonly Register[] = [
  registerCheck,
  registerExplain,
  registerWait,
  registerStatus,
  registerUi,
  registerServe,
  registerManager,
  registerProxy,
  registerCompletion,
];
