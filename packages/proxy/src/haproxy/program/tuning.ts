// What a backend's own `tuning` asks of each request. Every pool but the plain one has these rules,
// so a backend that needs them is served from another, and the plain one's requests pay nothing.
import { routingMapPath } from '../names.ts';
import { ID_LENGTH } from '../routing/ids.ts';
import { byVersion, section } from './section.ts';
import { TRACKERS } from './trackers.ts';

const TABLE = 'backends';
const BACKEND = `var(txn.backend),bytes(0,${ID_LENGTH})`;

export const TUNING_SECTION = section(`backend ${TABLE} from base`, [
  `stick-table type string len ${ID_LENGTH + 2} size 128k expire 1m store conn_cur`,
]);

function refuseOver(count: string): string {
  return `http-request deny deny_status 503 content-type text/plain string "503 This backend has reached its maxRequests\\n" if has_max_requests { ${count},sub(txn.max_requests) gt 0 }`;
}

/** routing/tunings.ts writes the map's values. */
export const TUNING_LINES = [
  `http-request set-var(txn.tuning) ${BACKEND},map_str(${routingMapPath('tunings')})`,
  'acl has_max_requests var(txn.tuning),field(1,:),set-var(txn.max_requests) -m len gt 0',
  // A backend may have a slot in several pools. Only a tracker counts them together.
  ...byVersion(
    '2.8',
    [
      `http-request track-sc${TRACKERS.backend} ${BACKEND} table ${TABLE} if has_max_requests`,
      refuseOver(`sc_conn_cur(${TRACKERS.backend})`),
    ],
    [refuseOver('be_conn')],
  ),
  // A session's own endpoint comes before the hash.
  'http-request lua.hash if { var(txn.tuning),field(2,:),set-var(txn.hash_key) -m len gt 0 } !{ var(txn.server) -m found }',
];
