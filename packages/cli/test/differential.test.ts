// The same files go to `holdfast serve`, and so to a real HAProxy, and to `explain`.
// SEED=7 RUNS=200 tries others, and more.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { explanationOf, type Journey } from '@holdfast/model';
import { parseHeader, parseUrl } from '@holdfast/model/request';
import { takeSurvey } from '../src/survey/index.ts';
import { documents, folderWith, says, startHoldfast } from './command.ts';
import { gatewayObjects, ingressObjects, requests, SERVICES } from './generated-routes.ts';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 8);
const REQUESTS_PER_RUN = 80;

const certificates = {
  exact: env.makeCertificate('a.test'),
  wild: env.makeCertificate('*.a.test'),
};
const known = Object.values(certificates).map(({ fingerprint }) => fingerprint);
let standing: string;

beforeAll(async () => {
  const services = await Promise.all(
    SERVICES.map(async (name) => env.serviceFor(name, await env.startBackend(name))),
  );
  const secrets = Object.entries(certificates).map(([name, pair]) => env.tlsSecret(name, pair));
  standing = documents(services.flat(), secrets);
});
afterAll(env.cleanUp);

function foretold({ status, backends, path, redirect, certificate }: Journey) {
  const backend = backends?.[0]?.service?.name;
  return {
    status: status ?? (backend ? 200 : 500),
    backend,
    path: backend && path,
    movedTo: redirect?.host,
    certificate: certificate?.fingerprint,
  };
}

function observed({ status, backend, echo, headers, certificate }: env.Reply) {
  return {
    status,
    backend,
    path: echo?.path.split('?')[0],
    movedTo: headers.location && new URL(headers.location).hostname,
    certificate: known.find((fingerprint) => fingerprint === certificate?.fingerprint256),
  };
}

test.each([
  ['Ingresses', ingressObjects, [200, 400, 404, 503]],
  ['HTTPRoutes', gatewayObjects, [200, 302, 400, 404, 421, 500]],
])('explain and HAProxy agree on generated %s', async (_, objects, someStatuses) => {
  const folder = folderWith({ 'standing.yaml': standing });
  const ports: Record<number, number> = { 80: await env.freePort(), 443: await env.freePort() };
  const statuses = new Set<number>();
  let serve: env.Child | undefined;

  for (const [run, routes] of fc.sample(objects, { seed: SEED, numRuns: RUNS }).entries()) {
    writeFileSync(join(folder, 'routes.yaml'), documents(routes));
    serve ??= startHoldfast([
      'serve',
      '-f',
      folder,
      '--threads=1',
      `--port-map=80=${ports[80]},443=${ports[443]}`,
    ]);
    await says(serve, 'Serving');
    serve.lines.length = 0;
    const flags = {
      filename: [folder],
      instance: 'holdfast',
      managerNamespace: 'holdfast',
      watchNamespace: [],
      reserveHost: [],
      adoptNginxConfig: { namespace: '', name: '' },
    };
    const survey = await takeSurvey(flags, new AbortController().signal);

    for (const sample of fc.sample(requests, {
      seed: SEED * 1000 + run,
      numRuns: REQUESTS_PER_RUN,
    })) {
      const { method, otherHost } = sample;
      const url = parseUrl(sample.url)!;
      const headers = { ...sample.headers, ...(otherHost && { host: otherHost }) };
      const asFlags = Object.entries(headers).map(([name, value]) =>
        parseHeader(`${name}: ${value}`)!,
      );
      const [journey] = explanationOf(survey, { ...url, method, headers: asFlags }).fleets;
      const reply = await env.request({
        port: ports[url.port]!,
        tls: url.secure,
        host: url.host,
        path: url.target,
        method,
        headers,
      });
      expect({ run, sample, ...observed(reply) }).toEqual({ run, sample, ...foretold(journey!) });
      statuses.add(reply.status);
    }
  }
  expect([...statuses]).toEqual(expect.arrayContaining(someStatuses));
  await serve?.stop();
});
