// The text of the files that a worker starts from: the program with its pools, maps and crt-lists.
import { GENERATION_VARIABLE } from '../names.ts';
import type { ListedNames } from '../routing/index.ts';
import { defaultCertificatePath, type Entrance } from './entrance.ts';
import { AWAITS_TABLES } from './peers.ts';
import type { Profile } from './profile.ts';
import { profileSection, type Program } from './program.ts';
import { section } from './section.ts';

export interface PoolContents {
  readonly profile: Profile;
  /** By each slot's name, its servers' settings by their names. */
  readonly slots: ReadonlyMap<string, ReadonlyMap<string, string> | undefined>;
}

function slotSections({ profile, slots }: PoolContents): string[] {
  return [...slots].map(([slot, servers = []]) =>
    section(`backend ${slot} from ${profile.name}`, [
      ...(profile.slotLines ?? []),
      ...[...servers].map(([name, settings]) => `server ${name} ${settings}`),
    ]),
  );
}

/** What differs between two workers that run the same program. */
export interface Generation {
  /** Tells the worker that starts from this file from every other. */
  readonly id: string;
  /** Whether the worker before it will hand over its stick tables. */
  readonly awaitsTables: boolean;
  /** The names of that worker's frontends. */
  readonly previousFrontends?: ReadonlySet<string>;
}

export function configFile(
  program: Program,
  names: ListedNames,
  pools: readonly PoolContents[],
  { id, awaitsTables, previousFrontends }: Generation,
): string {
  return [
    section('global', [
      `setenv ${GENERATION_VARIABLE} ${id}`,
      `set-var ${AWAITS_TABLES} int(${Number(awaitsTables)})`,
    ]),
    program.text(names, previousFrontends),
    ...pools.map((pool) => profileSection(pool.profile, program) + slotSections(pool).join('')),
  ].join('\n');
}

export function mapFile(entries: ReadonlyMap<string, string>): string {
  let text = '';
  for (const [key, value] of entries) text += `${key} ${value}\n`;
  return text;
}

/** The SNI filter of a certificate that has no names of its own. */
export const NO_NAMES = '!*';

export function crtListLine(pemPath: string, filters: string): string {
  return `${pemPath} ${filters}\n`;
}

/** The first line of a crt-list is its default certificate. */
export function firstCrtListLine(entrance: Entrance): string {
  return crtListLine(defaultCertificatePath(entrance), NO_NAMES);
}
