// The check that every proxy equals a translation from scratch: its config, its disk and its HAProxy.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ADMIN_PATHS, entryId, ProxyConfig, proxyState, type RawChange } from '@holdfast/config';
// By path, because these packages' tests depend on this one.
import { ALL_KINDS } from '../../../packages/manager/src/caches/kinds.ts';
import { createTranslator, type Translator } from '../../../packages/parser/src/index.ts';
import { decodeState } from '../../../packages/proxy/src/state/format.ts';
import { ApiError, type Api } from '../cluster/api.ts';
import { NAMESPACE } from '../cluster/control-plane.ts';
import { apiVersionOf } from '../cluster/kinds.ts';
import type { Proxy } from '../product/proxy.ts';
import { GUESTS, type Answers, type Churn } from './churn.ts';
import type { Newcomers } from './newcomers.ts';
import { GUARDED, login, siteAt, STEADY, USER } from './sites.ts';
import { askAdmin } from './tap.ts';
import { TENANT } from './tenant/act.ts';
import { GATEWAY_FLEET, MANY_PORTS, SPARE_PORT, type ProxyNode, type World } from './world.ts';

/**
 * Enough for round robin to come by every endpoint, and by one that should be gone. HAProxy can
 * keep a new server waiting for the rest of its cycle, which has 16 requests for each server.
 */
const REQUESTS_PER_URL = 64;

async function translateFromScratch(api: Api): Promise<Translator> {
  const translator = createTranslator({
    ingressController: 'holdfast.dev/ingress-controller',
    gatewayController: 'holdfast.dev/gateway-controller',
    namespace: NAMESPACE,
    allowExternalName: true,
  });
  for (const kind of ALL_KINDS) {
    if (kind === 'Secret' || kind === 'ConfigMap') continue;
    const objects = await api.list(kind).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404) return [];
      throw error;
    });
    const apiVersion = apiVersionOf(kind);
    translator.replace(
      kind,
      objects.map((object) => ({ ...object, apiVersion })),
    );
  }
  for (const { kind, namespace = '', name } of translator.flush().referenced)
    translator.set(kind, await api.get(`${kind}/${namespace}/${name}`));
  translator.flush();
  return translator;
}

function expectEqual(what: string, actual: unknown, expected: unknown): void {
  if (isDeepStrictEqual(actual, expected)) return;
  throw new Error(`${what}: ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
}

async function compareConfig(proxy: Proxy, expected: ProxyConfig): Promise<void> {
  const saved = decodeState(await readFile(join(proxy.stateDir, 'config.state'))).config;
  const wanted: RawChange[] = expected.snapshot();
  const differences = new ProxyConfig(saved.snapshot()).apply([
    ...wanted,
    ...saved.removalsFor(wanted),
  ]);
  expectEqual('Entries that differ on its disk', differences.map(entryId), []);
  const state = proxyState.parse(JSON.parse((await askAdmin(proxy, ADMIN_PATHS.state)).body));
  expectEqual('Its hash', state.hash, expected.hash);
  const refused = state.refused.filter(({ key }) => !key.split('/').includes(TENANT));
  expectEqual("Bystanders' entries that it refuses", refused, []);
}

async function compareAnswers(proxy: Proxy, expected: Answers, requests: number): Promise<void> {
  for (const [url, answers] of expected) {
    const seen = new Set<string>();
    for (let n = 0; n < requests; n++) {
      const { status, backend } = await proxy.request(url);
      seen.add(backend ?? String(status));
    }
    expectEqual(`Its answers for ${url}`, [...seen].sort(), answers);
  }
}

function onPort(port: number, answers: Answers): Answers {
  return new Map([...answers].map(([url, answer]) => [url.replace('/', `:${port}/`), answer]));
}

/** Sends real requests to every route that the storm has made, changed or deleted. */
async function compareTraffic(
  { fleet, pod: { process: proxy } }: ProxyNode,
  churn: Churn,
  newcomers: Answers,
): Promise<void> {
  const { certificate, guest, hasSparePort } = churn.asked;
  const isGateway = fleet === GATEWAY_FLEET;
  const steady = siteAt(STEADY).host;
  await compareAnswers(proxy, churn.answers(fleet), REQUESTS_PER_URL);
  await compareAnswers(proxy, newcomers, 1);
  const presented = (await proxy.request(`https://${steady}`)).certificate;
  expectEqual('Its certificate', presented?.fingerprint256, certificate?.fingerprint);
  const listens = await proxy.request(`${steady}:${SPARE_PORT}`).then(Boolean, () => false);
  expectEqual('Its spare port is open', listens, hasSparePort && isGateway);
  if (isGateway) {
    await compareAnswers(proxy, onPort(Math.max(...MANY_PORTS), newcomers), 1);
    return;
  }
  for (const user of [USER, ...GUESTS]) {
    const { status } = await proxy.request(siteAt(GUARDED).host, login(user));
    expectEqual(`Its answer to ${user}`, status, user === USER || user === guest ? 200 : 401);
  }
}

/** Call with no fault and no change under way. */
export async function converge(world: World, churn: Churn, newcomers: Newcomers): Promise<void> {
  const { run } = world;
  const translator = await run.until('the cluster is read', () =>
    translateFromScratch(world.plane.api),
  );
  const answers = newcomers.takeAnswers();

  for (const node of world.proxies) {
    const { fleet, pod } = node;
    await run.until(`${pod.name} equals a translation from scratch`, async () => {
      await compareConfig(pod.process, translator.fleet(fleet).config);
      return true;
    });
    // A proxy gives its hash only once that config is live, so these get no second try.
    await compareTraffic(node, churn, answers).catch((cause: unknown) => {
      const message = `${pod.name} does not serve the config that it holds. ${String(cause)}`;
      throw new Error(message, { cause });
    });
  }
  for (const { pod } of [...world.proxies, ...world.managers]) await pod.ready();
}
