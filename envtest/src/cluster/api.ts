// Shares no code with @holdfast/kube, so that a test does not judge the product by itself.
import { Agent } from 'node:https';
import { onCleanUp } from '../clean-up.ts';
import { request, type Reply } from '../traffic/request.ts';
import { collectionPath, objectPath, type KubeObject, type ObjectRef } from './kinds.ts';

export interface ApiAccess {
  readonly port: number;
  readonly ca: string;
  readonly token: string;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

type Objects = readonly (KubeObject | readonly KubeObject[])[];

/** Objects are named by themselves or by a string: `Ingress/web`, `Lease/holdfast/holdfast-leader`. */
export class Api {
  readonly #access: ApiAccess;
  readonly #agent = new Agent({ keepAlive: true, maxSockets: 16 });

  constructor(access: ApiAccess) {
    this.#access = access;
    onCleanUp(() => this.#agent.destroy());
  }

  /** Any call. A body that is not a string is sent as JSON. */
  async send<T = KubeObject>(
    method: string,
    path: string,
    body?: unknown,
    contentType = 'application/json',
  ): Promise<T> {
    const reply = await this.#exchange(method, path, body, contentType);
    if (reply.status >= 300) throw new ApiError(reply.status, `${method} ${path}: ${reply.body}`);
    const isJson = reply.headers['content-type']?.includes('json');
    return (isJson ? JSON.parse(reply.body) : reply.body) as T;
  }

  /** Applies one object, and gives what admission said: kubectl's warnings, and why it was refused. */
  async submit(
    object: KubeObject,
    { dryRun = false } = {},
  ): Promise<{ warnings: string[]; refusal?: string }> {
    const path = `${objectPath(object)}?fieldManager=envtest&force=true${dryRun ? '&dryRun=All' : ''}`;
    const reply = await this.#exchange('PATCH', path, object, 'application/apply-patch+yaml');
    const quoted = (reply.headers.warning ?? '').matchAll(/299 - "((?:[^"\\]|\\.)*)"/g);
    // Node reads a header's bytes as Latin-1.
    const warnings = [...quoted].map(([, text = '']) =>
      Buffer.from(text.replace(/\\(.)/g, '$1'), 'latin1').toString(),
    );
    if (reply.status < 300) return { warnings };
    return { warnings, refusal: (JSON.parse(reply.body) as { message: string }).message };
  }

  #exchange(method: string, path: string, body: unknown, contentType: string): Promise<Reply> {
    const { port, ca, token } = this.#access;
    return request({
      port,
      method,
      path,
      tls: { ca },
      agent: this.#agent,
      timeout: 60_000,
      headers: { authorization: `Bearer ${token}`, 'content-type': contentType },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  /** Server-side apply, in order. A field that an earlier apply set and this one omits is removed. */
  async apply(...objects: Objects): Promise<void> {
    for (const object of objects.flat()) await this.applyText(object, JSON.stringify(object));
  }

  /** Applies YAML as it is, which spares parsing a large file. */
  async applyText(ref: ObjectRef, yaml: string): Promise<void> {
    const path = `${objectPath(ref)}?fieldManager=envtest&force=true&fieldValidation=Strict`;
    await this.send('PATCH', path, yaml, 'application/apply-patch+yaml');
  }

  create(object: KubeObject): Promise<KubeObject> {
    const { kind, apiVersion, metadata } = object;
    return this.send(
      'POST',
      collectionPath(kind, metadata.namespace ?? 'default', apiVersion),
      object,
    );
  }

  get<T = KubeObject>(ref: ObjectRef): Promise<T> {
    return this.send('GET', objectPath(ref));
  }

  /** In all namespaces unless one is given. `query` takes `labelSelector` and `fieldSelector`. */
  async list<T = KubeObject>(
    kind: string,
    namespace?: string,
    query: Record<string, string> = {},
  ): Promise<T[]> {
    const path = `${collectionPath(kind, namespace)}?${new URLSearchParams(query).toString()}`;
    return (await this.send<{ items: T[] }>('GET', path)).items;
  }

  /** A JSON merge patch. */
  patch(ref: ObjectRef, patch: object): Promise<KubeObject> {
    return this.send('PATCH', objectPath(ref), patch, 'application/merge-patch+json');
  }

  patchStatus(ref: ObjectRef, status: object): Promise<KubeObject> {
    return this.send(
      'PATCH',
      `${objectPath(ref)}/status`,
      { status },
      'application/merge-patch+json',
    );
  }

  /** What is already gone is no error. */
  async delete(...refs: readonly (ObjectRef | readonly ObjectRef[])[]): Promise<void> {
    for (const ref of refs.flat()) {
      await this.send('DELETE', objectPath(ref)).catch((error: unknown) => {
        if (!(error instanceof ApiError && error.status === 404)) throw error;
      });
    }
  }

  /** The Events about objects of this name, each as `Reason: message`. */
  async events(name: string): Promise<string[]> {
    const query = { fieldSelector: `involvedObject.name=${name}` };
    const events = await this.list<{ reason: string; message: string }>('Event', undefined, query);
    return events.map(({ reason, message }) => `${reason}: ${message}`);
  }
}
