// What a subcommand is, and the parsed flags that its action hands to the code that it loads.
import type { Header } from '@holdfast/model/request';
import type { Command } from 'commander';
import type { hostPort } from '../flags.ts';
import type { HaproxyFlags } from './haproxy-flags.ts';
import type {
  FileFlags,
  ManagerAccessFlags,
  OutputFlags,
  ParserFlags,
  SurveyFlags,
} from './shared-flags.ts';

/** Declares a subcommand's flags. Its action imports what it runs, so others never load that. */
export type Register = (program: Command, stop: AbortSignal) => void;

export interface ExplainFlags extends SurveyFlags, OutputFlags {
  readonly request: string;
  readonly header: readonly Header[];
  readonly fleet?: string;
}

export interface WantedCondition {
  readonly type: string;
  readonly status: string;
}

export interface WaitFlags extends FileFlags, ManagerAccessFlags, OutputFlags {
  readonly for: WantedCondition | 'live';
  readonly timeout: number;
  readonly pollInterval: number;
}

export interface StatusFlags extends ManagerAccessFlags, OutputFlags {
  readonly strict?: boolean;
}

export interface GivenEndpoint {
  readonly namespace: string | undefined;
  readonly name: string;
  readonly host: string;
  readonly port: number;
}

export interface ServeFlags extends FileFlags, ParserFlags, HaproxyFlags, OutputFlags {
  readonly stateDir?: string;
  readonly fleet?: string;
  readonly endpoint: readonly GivenEndpoint[];
  readonly echo?: boolean;
  readonly listen?: ReturnType<typeof hostPort>;
}

export interface UiFlags extends Omit<SurveyFlags, 'allNamespaces'>, OutputFlags {
  readonly port: number;
  readonly proxyMetrics: readonly ReturnType<typeof hostPort>[];
  readonly pollInterval: number;
}
