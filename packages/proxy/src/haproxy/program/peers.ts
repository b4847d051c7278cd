// A worker that a reload replaces hands its stick tables to the new one, as a "local peer".
// HAProxy copies every counter but `conn_cur`, which belongs to the process that has the requests.
import { section } from './section.ts';

const SECTION = 'workers';
const PEER = 'proxy';

export const LOCAL_PEER_LINE = `localpeer ${PEER}`;

export const PEERS_SECTION = section(`peers ${SECTION}`, [
  'bind unix@peers.sock mode 600',
  `server ${PEER}`,
]);

/** The option of a `stick-table` line that makes the table survive a reload. */
export const KEPT_ON_RELOAD = `peers ${SECTION}`;

/**
 * A new worker serves before the tables arrive. While this variable is 1, requests under a client
 * limit wait for them, since an empty table would give every client a new burst.
 */
export const AWAITS_TABLES = 'proc.awaits_tables';
/** After this long, the tables are taken for lost. */
export const TABLES_WAIT_MS = 2_000;
