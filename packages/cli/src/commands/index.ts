import type { Command } from 'commander';
import { registerCheck } from './check.ts';
import { registerExplain } from './explain.ts';
import { registerManager } from './manager.ts';
import { registerProxy } from './proxy.ts';
import { registerServe } from './serve.ts';
import { registerStatus } from './status.ts';
import { registerWait } from './wait.ts';

/** Declares a subcommand's flags. Its action imports what it runs, so others never load that. */
export type Register = (program: Command, stop: AbortSignal) => void;

export const COMMANDS: readonly Register[] = [
  registerCheck,
  registerExplain,
  registerWait,
  registerStatus,
  registerServe,
  registerManager,
  registerProxy,
];
