import { randomUUID } from 'node:crypto';
import { BUSY_MAP, CONFIG_FILE, SEEN_MAP, SLOT_MAP } from '../names.ts';
import { configFile, mapFile, type Generation } from '../program/files.ts';
import type { Program } from '../program/program.ts';
import type { ListedNames } from '../routing/index.ts';
import { SYSTEM_AUTHORITIES } from '../wanted/pem.ts';
import type { Wanted } from '../wanted/wanted.ts';
import { CrtLists } from './crt-lists.ts';
import { wantedMaps } from './maps.ts';
import { PemStore } from './pem-store.ts';
import { Slots } from './slots.ts';
import type { Targets } from './targets.ts';

/** What the agent knows a worker to hold, apart from its maps. */
export interface Holdings {
  readonly slots: Slots;
  readonly crtLists: CrtLists;
  readonly pems: PemStore;
  /** The header names that its program has rules for. Unknown for a worker that was adopted. */
  readonly names?: ListedNames | undefined;
}

/** The files that start a worker with all that is wanted, and what that worker will then hold. */
export function layOut(
  wanted: Wanted,
  targets: Targets,
  program: Program,
  before: Holdings | undefined,
  generation: Omit<Generation, 'id'>,
): { files: Map<string, string>; holdings: Holdings } {
  const { slots, pools, map } = Slots.layOut(targets.all(), before?.slots);
  const { lists, files } = CrtLists.layOut(program, wanted.listeners.crtLines.current);
  const pems = [...targets.pems(program).values()];
  const names = wanted.routing.listedNames();
  files.set(CONFIG_FILE, configFile(program, names, pools, { ...generation, id: randomUUID() }));
  files.set(SLOT_MAP, mapFile(map));
  files.set(BUSY_MAP, '').set(SEEN_MAP, '');
  for (const [path, entries] of wantedMaps(wanted)) files.set(path, mapFile(entries));
  for (const pem of pems) if (pem !== SYSTEM_AUTHORITIES) files.set(pem.path, pem.text);
  return { files, holdings: { slots, crtLists: lists, pems: new PemStore(pems), names } };
}
