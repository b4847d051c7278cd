import { randomUUID } from 'node:crypto';
import { CONFIG_FILE, GENERATION_VARIABLE, SLOT_MAP } from '../names.ts';
import type { Program } from '../program/program.ts';
import { section } from '../program/section.ts';
import { SYSTEM_AUTHORITIES } from '../wanted/pem.ts';
import type { Wanted } from '../wanted/wanted.ts';
import { CrtLists } from './crt-lists.ts';
import { mapFile, wantedMaps } from './maps.ts';
import { PemStore } from './pem-store.ts';
import { Slots } from './slots.ts';
import type { Targets } from './targets.ts';

/** What the agent knows a worker to hold, apart from its maps. */
export interface Holdings {
  readonly slots: Slots;
  readonly crtLists: CrtLists;
  readonly pems: PemStore;
}

/** The files that start a worker with all that is wanted, and what that worker will then hold. */
export function layOut(
  wanted: Wanted,
  targets: Targets,
  program: Program,
  before: Holdings | undefined,
): { files: Map<string, string>; holdings: Holdings } {
  const { slots, text, map } = Slots.layOut(targets.all(), program.settings, before?.slots);
  const { lists, files } = CrtLists.layOut(program, wanted.listeners.crtLines.current);
  const pems = [...targets.pems(program).values()];
  const generation = section('global', [`setenv ${GENERATION_VARIABLE} ${randomUUID()}`]);
  files.set(CONFIG_FILE, `${generation}\n${program.text}\n${text}`);
  files.set(SLOT_MAP, mapFile(map));
  for (const [path, entries] of wantedMaps(wanted)) files.set(path, mapFile(entries));
  for (const pem of pems) if (pem !== SYSTEM_AUTHORITIES) files.set(pem.path, pem.text);
  return { files, holdings: { slots, crtLists: lists, pems: new PemStore(pems) } };
}
