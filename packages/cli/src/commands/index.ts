import type { Command } from 'commander';
import { registerManager } from './manager.ts';
import { registerProxy } from './proxy.ts';

/** Declares a subcommand's flags. Its action imports what it runs, so others never load that. */
export type Register = (program: Command, stop: AbortSignal) => void;

export const COMMANDS: readonly Register[] = [registerManager, registerProxy];
