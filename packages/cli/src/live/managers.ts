import { request, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import {
  childController,
  forwardPort,
  isApiError,
  PODS,
  unlessAborted,
  type KubeObject,
  type Resource,
} from '@holdfast/kube';
import type { Cluster } from '../cluster.ts';
import { USUAL_NAMESPACE, type ManagerAccessFlags } from '../commands/shared-flags.ts';

/** A manager that is translating a large cluster from cold answers late. */
const ANSWER_WITHIN_MS = 10_000;
const MAX_ANSWER_LENGTH = 64 * 1024 * 1024;

interface Pod extends KubeObject {
  readonly spec?: {
    readonly containers: readonly {
      readonly ports?: readonly { readonly name?: string; readonly containerPort: number }[];
    }[];
  };
  readonly status?: { readonly phase?: string };
}

/** There is no way to ask, and trying again will not make one. */
export class NoManagers extends Error {}

async function get(connection: Duplex, path: string): Promise<unknown> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ path, host: 'localhost', createConnection: () => connection }, resolve)
      .on('error', reject)
      .end();
  });
  if (response.statusCode === 403) throw new Error('it answers on loopback only');
  if (response.statusCode !== 200)
    throw new Error(
      `it answers ${response.statusCode ?? 0}; is it a Holdfast manager of this version?`,
    );
  let body = '';
  for await (const chunk of response.setEncoding('utf8'))
    if ((body += chunk as string).length > MAX_ANSWER_LENGTH)
      throw new Error('its answer is too large');
  return JSON.parse(body);
}

/** One manager's inspection pages. */
export class Manager {
  constructor(
    readonly name: string,
    private readonly dial: (signal: AbortSignal) => Promise<Duplex>,
  ) {}

  async ask<View>(path: string, signal: AbortSignal, withinMs = ANSWER_WITHIN_MS): Promise<View> {
    const call = childController(signal);
    const timer = setTimeout(
      () => call.abort(new Error(`no answer within ${withinMs / 1000}s`)),
      withinMs,
    );
    try {
      return (await unlessAborted(get(await this.dial(call.signal), path), call.signal)) as View;
    } finally {
      clearTimeout(timer);
      call.abort();
    }
  }
}

/** In all namespaces, or in the usual one for a user who may not list them all. */
export async function listInstalled<T extends KubeObject>(
  cluster: Cluster,
  resource: Resource,
  labelSelector: string,
  { managerNamespace }: ManagerAccessFlags,
  signal: AbortSignal,
): Promise<T[]> {
  const list = async (namespace: string | undefined): Promise<T[]> =>
    (await cluster.client.list<T>(resource, { namespace, labelSelector }, signal)).items;
  return list(managerNamespace).catch((error: unknown) => {
    if (managerNamespace === undefined && isApiError(error, 'forbidden'))
      return list(USUAL_NAMESPACE);
    throw error;
  });
}

/** Any tenant can put a manager's labels on an object, so never choose between namespaces. */
export function soleNamespace(managers: readonly KubeObject[]): string | undefined {
  const namespaces = [...new Set(managers.map(({ metadata }) => metadata.namespace))];
  if (namespaces.length <= 1) return namespaces[0];
  throw new NoManagers(
    `there are managers in ${namespaces.join(' and ')}; choose with --manager-namespace`,
  );
}

async function managerPods(
  cluster: Cluster,
  flags: ManagerAccessFlags,
  signal: AbortSignal,
): Promise<Pod[]> {
  const { instance } = flags;
  const selector = `app.kubernetes.io/component=manager,holdfast.dev/instance=${instance}`;
  const pods = await listInstalled<Pod>(cluster, PODS, selector, flags, signal);
  if (soleNamespace(pods) !== undefined) return pods;
  throw new NoManagers(
    `no pod is a manager of the instance "${instance}"; name yours with --instance, or one that is run by hand with --manager`,
  );
}

/** Those that `--manager` names, or else the installation's pods. */
export async function findManagers(
  flags: ManagerAccessFlags,
  cluster: () => Cluster,
  signal: AbortSignal,
): Promise<Manager[]> {
  if (flags.manager.length > 0) {
    return flags.manager.map(({ host: given, port }) => {
      const host = given || '127.0.0.1';
      return new Manager(`${host}:${port}`, (signal) =>
        Promise.resolve(connect({ host, port, signal })),
      );
    });
  }
  return (await managerPods(cluster(), flags, signal)).map(({ metadata, spec, status }) => {
    const port = spec?.containers
      .flatMap(({ ports = [] }) => ports)
      .find(({ name }) => name === 'metrics');
    return new Manager(`${metadata.namespace ?? ''}/${metadata.name}`, async (signal) => {
      if (status?.phase !== 'Running')
        throw new Error(`the pod is ${status?.phase ?? 'not running'}`);
      if (!port) throw new Error('the pod has no port named "metrics"');
      return forwardPort(cluster().access, metadata, port.containerPort, signal);
    });
  });
}
