import { canonicalJson } from '@holdfast/config';
import {
  Notifier,
  isApiError,
  Reflector,
  type KubeObject,
  type ObjectKey,
  type ReflectorStatus,
} from '@holdfast/kube';
import type { OurClass, SavedClass } from '@holdfast/parser';
import { z } from 'zod';
import { resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import type { ManagerOptions } from '../options.ts';
import { INSTANCE_LABEL } from '../provisioning/naming.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';
import { followClasses, ourClasses } from './follow-classes.ts';

const CONFIG_MAPS = resourceOf('ConfigMap');
/** The chart's uninstall hook reads it too. */
const DATA_KEY = 'classes.json';
/** A class's other annotations mean nothing to the parser, and may be large. */
const READ_ANNOTATION = /^(holdfast\.dev|ingressclass\.kubernetes\.io)\//;
const FIRST_READ_MS = 2_000;
/** An API server that is starting refuses everyone for a moment. */
const REFUSALS_BELIEVED = 5;

interface ConfigMap extends KubeObject {
  readonly data?: Readonly<Record<string, string>>;
}

const strings = z.record(z.string(), z.string());
const savedClasses = z.array(
  z.object({
    kind: z.enum(['IngressClass', 'GatewayClass']),
    object: z.object({
      apiVersion: z.string().optional(),
      metadata: z.object({
        name: z.string(),
        uid: z.string().optional(),
        creationTimestamp: z.string().optional(),
        labels: strings.optional(),
        annotations: strings.optional(),
      }),
      spec: z.looseObject({
        controller: z.string().optional(),
        controllerName: z.string().optional(),
      }),
    }),
    configMaps: z.record(z.string(), z.object({ data: strings, kept: z.boolean() })).optional(),
  }),
);

export function savedClassesKey({ namespace, instance }: ManagerOptions): Required<ObjectKey> {
  return { namespace, name: `${instance}-classes` };
}

/** Leaves out what changes while the class stays the same, such as its status. */
function toSaved({ kind, object, configMaps }: OurClass): SavedClass {
  const { apiVersion, spec } = object;
  const { name, uid, creationTimestamp, labels, annotations: all = {} } = object.metadata;
  const annotations = Object.fromEntries(
    Object.entries(all).filter(([key]) => READ_ANNOTATION.test(key)),
  );
  const metadata = { name, uid, creationTimestamp, labels, annotations };
  return { kind, object: { apiVersion, metadata, spec }, configMaps };
}

/**
 * The ConfigMap `<instance>-classes`, in which the leader saves a copy of each class of ours. From
 * it, a manager that starts while a class is missing learns that the class was ours, and what it said.
 */
export class SavedClasses {
  private stored: ConfigMap | undefined;
  private read = false;
  private refusals = 0;
  private readonly answered: Notifier;
  private readonly saves: WorkQueue<string>;

  /** `onSeen` gets the ConfigMap whenever it changes, and undefined if there is none. */
  constructor(
    private readonly context: Context,
    private readonly onSeen: (configMap: KubeObject | undefined) => void,
  ) {
    this.answered = new Notifier(context.clock);
    this.saves = new WorkQueue<string>(context, {
      name: 'saving the classes',
      concurrency: 1,
      key: (key) => key,
      handle: (_key, signal) => this.save(signal),
    });
  }

  run(signal: AbortSignal): Promise<void> {
    const { client, options } = this.context;
    const { namespace, name } = savedClassesKey(options);
    const reflector = new Reflector<ConfigMap>(client, {
      resource: CONFIG_MAPS,
      namespaces: [namespace],
      fieldSelector: `metadata.name=${name}`,
      mode: options.syncMode,
      pollIntervalMs: options.pollIntervalMs,
      onStatus: (status) => this.noteStatus(status),
      sink: {
        replace: ([configMap]) => this.saw(configMap),
        set: (configMap) => this.saw(configMap),
        remove: () => this.saw(undefined),
      },
    });
    return runTogether(signal, {
      configMap: (signal) => reflector.run(signal),
      classes: (signal) => followClasses(this.context, signal, () => this.saves.add(DATA_KEY)),
      saves: (signal) => this.saves.run(signal),
    });
  }

  /** Waits until what was saved has been translated, for a moment at most. */
  async firstRead(signal: AbortSignal): Promise<void> {
    await this.answered.wait(signal, FIRST_READ_MS);
    await this.context.translation.settle(signal);
  }

  private saw(configMap: ConfigMap | undefined): void {
    const changed = configMap?.data?.[DATA_KEY] !== this.stored?.data?.[DATA_KEY];
    if (changed || !this.read) this.recall(this.parse(configMap));
    this.stored = configMap;
    this.read = true;
    this.onSeen(configMap);
    this.saves.add(DATA_KEY);
  }

  /** A manager that may not read the ConfigMap has never written it, so there is nothing to wait for. */
  private noteStatus({ failure }: ReflectorStatus): void {
    this.refusals = isApiError(failure?.error, 'forbidden') ? this.refusals + 1 : 0;
    if (this.refusals === REFUSALS_BELIEVED) this.recall([]);
  }

  private recall(saved: readonly SavedClass[]): void {
    const { translation } = this.context;
    translation.change(() => translation.outputs.classes?.recall(saved));
    this.answered.notify();
  }

  private parse(configMap: ConfigMap | undefined): SavedClass[] {
    try {
      return savedClasses.parse(JSON.parse(configMap?.data?.[DATA_KEY] ?? '[]'));
    } catch (error) {
      const { logger, options } = this.context;
      const { namespace, name } = savedClassesKey(options);
      const subject = `ConfigMap ${namespace}/${name}: data[${DATA_KEY}]`;
      logger.warn(`${subject} is damaged and will be rewritten; create any missing class again`, {
        error,
      });
      return [];
    }
  }

  private async save(signal: AbortSignal): Promise<undefined> {
    const { client, options, translation } = this.context;
    if (!this.read) return;
    // What was just recalled must be in the list, or it would be lost from the ConfigMap.
    await translation.settle(signal);
    const text = canonicalJson(ourClasses(this.context).map(toSaved));
    if (text === (this.stored ? this.stored.data?.[DATA_KEY] : '[]')) return;
    const labels = { 'app.kubernetes.io/name': 'holdfast', [INSTANCE_LABEL]: options.instance };
    const metadata = { ...savedClassesKey(options), labels };
    await client.apply<ConfigMap>(CONFIG_MAPS, { metadata, data: { [DATA_KEY]: text } }, signal);
  }
}
