// The text of the files that a worker starts from: the program with its pools, maps and crt-lists.
import { GENERATION_VARIABLE } from '../names.ts';
import type { ListedNames } from '../routing/index.ts';
import { defaultCertificatePath, type Entrance } from './entrance.ts';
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

/** `generation` tells the worker that starts from this file from every other. */
export function configFile(
  program: Program,
  names: ListedNames,
  pools: readonly PoolContents[],
  generation: string,
): string {
  return [
    section('global', [`setenv ${GENERATION_VARIABLE} ${generation}`]),
    program.text(names),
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
