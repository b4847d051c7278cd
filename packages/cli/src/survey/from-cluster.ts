import { isApiError, isNamespaceDeleted, withoutBookkeeping, type Resource } from '@holdfast/kube';
import { ALL_KINDS, KINDS, namespacesFor, resourceOf } from '@holdfast/manager/kinds';
import {
  noObjects,
  ROUTING_KINDS,
  surveyTranslator,
  type Objects,
  type Survey,
} from '@holdfast/model';
import { some } from '@holdfast/model/words';
import {
  createTranslator,
  type Kind,
  type ObjectRef,
  type RawObject,
  type Translator,
} from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { Cluster } from '../cluster.ts';
import type { SurveyFlags } from '../commands/shared-flags.ts';
import { EXIT, ExitError } from '../exit.ts';
import { withInstalledSettings } from '../settings/installed.ts';
import { parserOptions } from './options.ts';

type Scope = Parameters<typeof namespacesFor>[1];

/** Reads what a manager would, once. */
class Reading {
  /** Secrets and ConfigMaps that the user may not read. They stay pending, never missing. */
  readonly withheld: string[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly scope: Scope,
    private readonly signal: AbortSignal,
  ) {}

  async list(kind: Kind, scope = this.scope): Promise<RawObject[]> {
    const resource = await this.cluster.served(kind, this.signal);
    if (!resource) return [];
    const watched = namespacesFor(KINDS[kind].scope, scope);
    const lists = (watched.length > 0 ? watched : [undefined]).map((namespace) =>
      this.listIn(resource, namespace),
    );
    return (await Promise.all(lists)).flat();
  }

  private async listIn(resource: Resource, namespace: string | undefined): Promise<RawObject[]> {
    const { client } = this.cluster;
    try {
      const selection = { namespace, transform: withoutBookkeeping };
      return (await client.list(resource, selection, this.signal)).items;
    } catch (error) {
      if (namespace === undefined || !isApiError(error, 'forbidden')) throw error;
      if (await isNamespaceDeleted(client, namespace, this.signal)) return [];
      throw error;
    }
  }

  /** The Ingresses, Gateways and routes that the manager never sees. */
  async unwatched(): Promise<Objects> {
    const { watchNamespaces: watched } = this.scope;
    const objects = { ...noObjects() };
    if (watched.length === 0) return objects;
    await Promise.all(
      ROUTING_KINDS.map(async (kind) => {
        const all = await this.list(kind, { ...this.scope, watchNamespaces: [] });
        objects[kind] = all.filter(({ metadata }) => !watched.includes(metadata.namespace ?? ''));
      }),
    );
    return objects;
  }

  async fetch(ref: ObjectRef, translator: Translator): Promise<void> {
    const watched = namespacesFor(KINDS[ref.kind].scope, this.scope);
    const visible = watched.length === 0 || watched.includes(ref.namespace ?? '');
    try {
      const object =
        visible && (await this.cluster.client.get(resourceOf(ref.kind), ref, this.signal));
      if (object) translator.set(ref.kind, object);
      else translator.remove(ref);
    } catch (error) {
      if (!isApiError(error, 'forbidden')) throw error;
      this.withheld.push(describeRef(ref));
    }
  }
}

export async function surveyCluster(given: SurveyFlags, signal: AbortSignal): Promise<Survey> {
  using cluster = new Cluster(given);
  const { flags, settings } = await withInstalledSettings(given, cluster, signal);
  const options = parserOptions(flags);
  const reading = new Reading(
    cluster,
    { watchNamespaces: flags.watchNamespace, namespace: options.namespace },
    signal,
  );
  const translator = createTranslator(options);
  const objects = { ...noObjects() };
  let unwatched: Objects | undefined;
  try {
    if (flags.allNamespaces) unwatched = await reading.unwatched();
    const listed = ALL_KINDS.filter((kind) => KINDS[kind].source !== 'referenced');
    await Promise.all(
      listed.map(async (kind) =>
        translator.replace(kind, (objects[kind] = await reading.list(kind))),
      ),
    );
    for (
      let wanted = translator.flush().referenced;
      wanted.length > 0;
      wanted = translator.flush().referenced
    )
      await Promise.all(wanted.map((ref) => reading.fetch(ref, translator)));
  } catch (cause) {
    signal.throwIfAborted();
    throw new ExitError(
      EXIT.usage,
      `cannot read the cluster at ${cluster.access.server.origin} (-f reads files)`,
      { cause },
    );
  }

  const withheld = some(reading.withheld.sort());
  const notJudged = withheld ? [`Whatever needs ${withheld}, which you may not read.`] : [];
  const { watchNamespace: watchedNamespaces } = flags;
  if (watchedNamespaces.length > 0 && !unwatched)
    notJudged.push(
      `Namespaces other than ${some(watchedNamespaces)}, which are not watched. -A looks there too.`,
    );
  return surveyTranslator(translator, objects, options, notJudged, {
    settings,
    watchedNamespaces,
    unwatched,
  });
}
