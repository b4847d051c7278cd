// Runs after `helm uninstall`. It removes our finalizers, and the fleets of the classes that are
// gone or going, and corrects the statuses that no manager is left to write. The fleets of other
// classes serve on. It may be run again at any point.
/* global AbortSignal, console, fetch, process, URLSearchParams */
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const {
  INSTANCE,
  NAMESPACE,
  NAMESPACES,
  GATEWAY_CONTROLLER,
  // The release's own classes. Empty if it has none.
  GATEWAY_CLASS,
  INGRESS_CLASS,
  ADOPTED_CLASS,
  // An adopted class whose Ingresses carry ingress-nginx's addresses, not ours.
  CLASS_WITH_FOREIGN_STATUS,
  // JSON: the kinds whose status has a list with an entry for each controller.
  SHARED_STATUSES,
  API_SERVER = 'https://kubernetes.default.svc',
  TOKEN_FILE = '/var/run/secrets/kubernetes.io/serviceaccount/token',
} = process.env;
const TOKEN = readFileSync(TOKEN_FILE, 'utf8');
const FINALIZER = 'gateway-exists-finalizer.gateway.networking.k8s.io';
const OURS = `holdfast.dev/instance=${INSTANCE}`;
const SAVED_CLASSES = `api/v1/namespaces/${NAMESPACE}/configmaps/${INSTANCE}-classes`;
const NETWORKING = ['apis/networking.k8s.io/v1'];
const GATEWAY_API = ['v1', 'v1beta1', 'v1alpha3', 'v1alpha2'].map(
  (version) => `apis/gateway.networking.k8s.io/${version}`,
);
// A fleet is found by its Deployment or DaemonSet, so those go last: a retry then finds what is left.
const PARTS = {
  services: 'api/v1',
  poddisruptionbudgets: 'apis/policy/v1',
  horizontalpodautoscalers: 'apis/autoscaling/v2',
  secrets: 'api/v1',
  deployments: 'apis/apps/v1',
  daemonsets: 'apis/apps/v1',
};
const REMOVED = { status: 'False', message: 'Holdfast was uninstalled, with its proxies.' };
const UNMANAGED = {
  status: 'Unknown',
  message: 'Holdfast was uninstalled. Any proxies serve their last config, and take no changes.',
};
const MOST_PASSES = 5;

/** How many writes the current pass has tried. */
let writes;

/** Undefined if there is no such object or kind, or after a conflict, which the next pass mends. */
async function call(method, path, body) {
  if (method !== 'GET') writes++;
  const response = await fetch(`${API_SERVER}/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${TOKEN}`,
      ...(body && { 'content-type': 'application/merge-patch+json' }),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  const text = await response.text();
  if (response.status === 404 || response.status === 409) return undefined;
  if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
  return JSON.parse(text);
}

const scope = (namespace) => (namespace ? `namespaces/${namespace}/` : '');

/** Visits each object of a kind, a page at a time, in the first of `apis` that serves it. */
async function each(apis, plural, visit, { namespaces = NAMESPACES, labelSelector = '' } = {}) {
  for (const namespace of namespaces.split(',')) {
    for (const api of apis) {
      let page;
      do {
        const query = { labelSelector, limit: 50, continue: page?.metadata.continue ?? '' };
        page = await call(
          'GET',
          `${api}/${scope(namespace)}${plural}?${new URLSearchParams(query)}`,
        );
        const pathOf = ({ metadata }) =>
          `${api}/${scope(metadata.namespace)}${plural}/${metadata.name}`;
        await Promise.all((page?.items ?? []).map((object) => visit(object, pathOf(object))));
      } while (page?.metadata.continue);
      if (page) break;
    }
  }
}

function patchStatus({ metadata: { resourceVersion } }, path, status) {
  return call('PATCH', `${path}/status`, { metadata: { resourceVersion }, status });
}

/** Withdraws a condition from an object and from its listeners. */
async function withdraw(object, path, type, verdict, more = {}) {
  const { conditions = [], listeners } = object.status ?? {};
  if (conditions.some((one) => one.type === type && one.message === verdict.message)) return;
  const condition = {
    type,
    ...verdict,
    reason: 'Pending',
    observedGeneration: object.metadata.generation,
    lastTransitionTime: new Date().toISOString().replace(/\.\d+/, ''),
  };
  const replaced = (list = []) => [...list.filter((one) => one.type !== type), condition];
  await patchStatus(object, path, {
    conditions: replaced(conditions),
    listeners: listeners?.map((one) => ({ ...one, conditions: replaced(one.conditions) })),
    ...more,
  });
}

/** The classes that the manager served, among them any that were already deleted. */
async function savedClasses(kind) {
  const text = (await call('GET', SAVED_CLASSES))?.data?.['classes.json'] ?? '[]';
  try {
    return JSON.parse(text).flatMap((saved) => (saved.kind === kind ? saved.object : []));
  } catch {
    console.log(`Ignored ${SAVED_CLASSES}, which is damaged`);
    return [];
  }
}

/** Removes the finalizers. Gives the verdict for the Gateways of each class, or null if not ours. */
async function releaseGatewayClasses() {
  const saved = (await savedClasses('GatewayClass')).map(({ metadata }) => metadata.name);
  const verdicts = new Map([...saved, GATEWAY_CLASS].map((name) => [name, REMOVED]));
  const release = async (object, path) => {
    const { name, resourceVersion, deletionTimestamp, ...metadata } = object.metadata;
    if (object.spec.controllerName !== GATEWAY_CONTROLLER) return void verdicts.set(name, null);
    const owned = metadata.ownerReferences?.some(
      (owner) => owner.kind === 'ClusterRole' && owner.name === `${INSTANCE}-manager`,
    );
    const going = deletionTimestamp || owned || name === GATEWAY_CLASS;
    verdicts.set(name, going ? REMOVED : UNMANAGED);
    if (metadata.finalizers?.includes(FINALIZER)) {
      const finalizers = metadata.finalizers.filter((one) => one !== FINALIZER);
      object = await call('PATCH', path, { metadata: { resourceVersion, finalizers } });
    }
    if (object && !going) await withdraw(object, path, 'Accepted', UNMANAGED);
  };
  await each(GATEWAY_API, 'gatewayclasses', release, { namespaces: '' });
  return verdicts;
}

/** Gives the verdict for each Gateway of ours, by the id of its fleet. */
async function withdrawGateways(classes, fleets) {
  const verdicts = new Map();
  await each(GATEWAY_API, 'gateways', async (gateway, path) => {
    const id = `gateway/${gateway.metadata.namespace}/${gateway.metadata.name}`;
    const ofClass = classes.get(gateway.spec.gatewayClassName);
    const verdict = ofClass === undefined && fleets.has(id) ? REMOVED : ofClass;
    // Another controller's Gateway loses any fleet of ours, and its status is not ours to write.
    if (verdict === null && fleets.has(id)) verdicts.set(id, null);
    if (!verdict) return;
    verdicts.set(id, verdict);
    await withdraw(
      gateway,
      path,
      'Programmed',
      verdict,
      verdict === REMOVED && { addresses: null },
    );
  });
  await each(GATEWAY_API, 'listenersets', async (set, path) => {
    const { namespace = set.metadata.namespace, name } = set.spec.parentRef;
    const verdict = verdicts.get(`gateway/${namespace}/${name}`);
    if (verdict) await withdraw(set, path, 'Programmed', verdict);
  });
  return verdicts;
}

async function withdrawRoutes() {
  for (const { group, versions, plural, list } of JSON.parse(SHARED_STATUSES)) {
    const apis = versions.map((version) => `apis/${group}/${version}`);
    await each(apis, plural, async (route, path) => {
      const entries = route.status?.[list] ?? [];
      const others = entries.filter(({ controllerName }) => controllerName !== GATEWAY_CONTROLLER);
      if (others.length < entries.length) await patchStatus(route, path, { [list]: others });
    });
  }
}

const isDefault = ({ metadata }) =>
  metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true';

/** The names of our IngressClasses that are gone, and the one of them that was the default. */
async function goneIngressClasses(fleets) {
  const saved = await savedClasses('IngressClass');
  const gone = new Set([
    ...(INGRESS_CLASS ? [INGRESS_CLASS] : []),
    ...saved.map(({ metadata }) => metadata.name),
    ...[...fleets.keys()].flatMap((id) => /^ingress\/(.+)/.exec(id)?.[1] ?? []),
  ]);
  let goneDefault = saved.find(isDefault)?.metadata.name;
  const spare = (ingressClass) => {
    if (ingressClass.metadata.deletionTimestamp) return;
    gone.delete(ingressClass.metadata.name);
    if (isDefault(ingressClass)) goneDefault = undefined;
  };
  await each(NETWORKING, 'ingressclasses', spare, { namespaces: '' });
  return { gone, goneDefault };
}

function withdrawIngresses({ gone, goneDefault }) {
  return each(NETWORKING, 'ingresses', async (ingress, path) => {
    const annotated = ingress.metadata.annotations?.['kubernetes.io/ingress.class'];
    const field = ingress.spec.ingressClassName;
    // As in the manager, the field wins only where the adopted class is involved.
    const isAdopted = ADOPTED_CLASS && [field, annotated].includes(ADOPTED_CLASS);
    const className = (isAdopted ? (field ?? annotated) : (annotated ?? field)) ?? goneDefault;
    const ours = gone.has(className) && className !== CLASS_WITH_FOREIGN_STATUS;
    if (ours && ingress.status?.loadBalancer?.ingress?.length)
      await patchStatus(ingress, path, { loadBalancer: { ingress: null } });
  });
}

/** The metadata of each fleet's Deployment or DaemonSet, by the fleet's id. */
async function findFleets() {
  const fleets = new Map();
  const note = ({ metadata }) => {
    const id = metadata.annotations?.['holdfast.dev/fleet-id'];
    if (id && !metadata.deletionTimestamp) fleets.set(id, [...(fleets.get(id) ?? []), metadata]);
  };
  const labelSelector = `${OURS},holdfast.dev/fleet`;
  for (const plural of ['deployments', 'daemonsets'])
    await each([PARTS[plural]], plural, note, { labelSelector });
  return fleets;
}

async function removeFleet({ namespace, name }) {
  const query = `labelSelector=${OURS},holdfast.dev/fleet=${name}`;
  for (const [plural, api] of Object.entries(PARTS))
    await call('DELETE', `${api}/namespaces/${namespace}/${plural}?${query}`);
  console.log(`Removed the fleet ${namespace}/${name}`);
}

/** Helm has deleted the managers and their rights. One on a dead node may linger, and is harmless. */
async function managersStopped() {
  const selector = `labelSelector=${OURS},app.kubernetes.io/component=manager`;
  for (let waited = 0; waited < 30; waited++) {
    const pods = await call('GET', `api/v1/namespaces/${NAMESPACE}/pods?${selector}`);
    if (!pods?.items.some(({ status }) => status.phase === 'Running')) return;
    await sleep(1000);
  }
}

async function cleanUp() {
  const fleets = await findFleets();
  const gateways = await withdrawGateways(await releaseGatewayClasses(), fleets);
  const ingressClasses = await goneIngressClasses(fleets);
  const removed = [
    ...[...gateways].flatMap(([id, verdict]) => (verdict === UNMANAGED ? [] : id)),
    ...[...ingressClasses.gone].map((name) => `ingress/${name}`),
  ];
  for (const fleet of removed.flatMap((id) => fleets.get(id) ?? [])) await removeFleet(fleet);
  await withdrawIngresses(ingressClasses);
  await withdrawRoutes();
}

await managersStopped();
// Until a pass finds nothing to do: a write may have conflicted, or been undone by a last manager.
for (let pass = 1; writes !== 0; pass++) {
  if (pass > MOST_PASSES)
    throw new Error(`Is a manager of the instance ${INSTANCE} still running?`);
  writes = 0;
  await cleanUp();
}
// From here on, the garbage collector takes an IngressClass's fleet when the class is deleted.
await call('DELETE', SAVED_CLASSES);
