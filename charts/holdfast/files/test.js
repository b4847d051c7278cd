// `helm test`: one manager leads, and a new Ingress is served by the class's fleet.
/* global AbortSignal, console, process */
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const { MANAGERS, FLEET, HOST } = process.env;
const deadline = Date.now() + 120_000;

async function statusOf(options) {
  const [response] = await once(get({ ...options, signal: AbortSignal.timeout(3000) }), 'response');
  await response.toArray();
  return response.statusCode;
}

async function expectSoon(claim, wanted, observe) {
  let seen;
  while ((seen = await observe().catch(String)) !== wanted) {
    if (Date.now() > deadline) {
      console.error(`FAILED: ${claim}: wanted ${wanted}, got ${seen}`);
      process.exit(1);
    }
    await sleep(500);
  }
  console.log(`ok: ${claim}`);
}

await expectSoon('one Ready manager leads', 1, async () => {
  const managers = await lookup(MANAGERS, { all: true });
  const statuses = await Promise.all(
    managers.map(({ address }) => statusOf({ host: address, port: 8080, path: '/leaderz' })),
  );
  return statuses.filter((status) => status === 200).length;
});

/** A fleet with `proxyProtocol` may expect that header from this pod too. */
function asBalancer() {
  const socket = connect(80, FLEET);
  socket.write('PROXY UNKNOWN\r\n');
  return socket;
}

if (FLEET) {
  const request = { host: FLEET, path: '/healthz', headers: { host: HOST } };
  await expectSoon(`Service ${FLEET} serves a new Ingress`, 200, () =>
    statusOf(request).catch(() => statusOf({ ...request, createConnection: asBalancer })),
  );
}
