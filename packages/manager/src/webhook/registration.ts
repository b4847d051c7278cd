// How the API server finds and trusts the webhook. The chart makes the ValidatingWebhookConfiguration
// `<instance>-webhook`, and the leader completes it from a CA of its own:
//
//   caBundle   the CA, from which each manager issues itself a certificate
//   path       a token. The API server shows a webhook no credentials, so without one any pod could send
//              reviews in the name of any namespace, and learn from the answers which Secrets it has.
import { Reflector, type KubeObject, type ObjectKey, type Resource } from '@holdfast/kube';
import { createHmac } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.ts';
import type { ManagerOptions } from '../options.ts';
import { SECRETS } from '../provisioning/resources.ts';
import { decode, keepAuthority, type Secret } from '../provisioning/stored-authority.ts';
import { isIssuedBy, type KeyPair } from '../provisioning/validity.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';

export const WEBHOOK_CONFIGURATIONS: Resource = {
  group: 'admissionregistration.k8s.io',
  version: 'v1',
  kind: 'ValidatingWebhookConfiguration',
  plural: 'validatingwebhookconfigurations',
};

/** How often a certificate is looked at, if nothing else prompts that. */
export const RECHECK_MS = 3_600_000;

interface ClientConfig {
  readonly url?: string;
  readonly service?: { readonly namespace: string; readonly name: string; readonly path?: string };
  readonly caBundle?: string;
}

interface Configuration extends KubeObject {
  readonly webhooks?: readonly { readonly clientConfig: ClientConfig }[];
}

/** What a manager must know to answer the API server. */
export interface Endpoint {
  readonly authority: KeyPair;
  /** The name that the API server expects in the certificate. */
  readonly host: string;
  readonly path: string;
}

export function webhookNames({ instance, namespace }: ManagerOptions): {
  readonly configuration: ObjectKey;
  readonly secret: Required<ObjectKey>;
} {
  return {
    configuration: { name: `${instance}-webhook` },
    secret: { namespace, name: `${instance}-webhook-ca` },
  };
}

function pathOf({ key }: KeyPair): string {
  return `/${createHmac('sha256', key).update('webhook path').digest('hex').slice(0, 32)}`;
}

function hostOf({ service, url = '' }: ClientConfig): string | undefined {
  if (service) return `${service.name}.${service.namespace}.svc`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : undefined;
}

function completed({ service, url }: ClientConfig, authority: KeyPair): ClientConfig {
  const path = pathOf(authority);
  const caBundle = Buffer.from(authority.cert).toString('base64');
  return service
    ? { service: { ...service, path }, caBundle }
    : { url: new URL(path, url).href, caBundle };
}

/** Follows the configuration and the CA's Secret, and as the leader keeps both right. */
export class Registration {
  private configuration: Configuration | undefined;
  private secret: Secret | undefined;
  /** Only while leading. */
  private repairs: WorkQueue<string> | undefined;

  constructor(
    private readonly context: Context,
    private readonly onChange: () => void,
  ) {}

  /** Undefined until there is a configuration, and a leader has made the CA. */
  get endpoint(): Endpoint | undefined {
    const authority = decode(this.secret?.data);
    const host = hostOf(this.configuration?.webhooks?.[0]?.clientConfig ?? {});
    if (!host || !isIssuedBy(authority, authority)) return undefined;
    return { authority, host, path: pathOf(authority) };
  }

  run(signal: AbortSignal): Promise<void> {
    const { configuration, secret } = webhookNames(this.context.options);
    return runTogether(signal, {
      configuration: (signal) =>
        this.follow(WEBHOOK_CONFIGURATIONS, configuration, signal, (seen) => {
          this.configuration = seen;
        }),
      secret: (signal) =>
        this.follow(SECRETS, secret, signal, (seen) => {
          this.secret = seen;
        }),
    });
  }

  async lead(signal: AbortSignal): Promise<void> {
    this.repairs = new WorkQueue<string>(this.context, {
      name: 'registering the webhook',
      concurrency: 1,
      key: String,
      handle: (_key, signal) => this.repair(signal),
    });
    this.repairs.add('webhook');
    await this.repairs.run(signal);
    this.repairs = undefined;
  }

  private follow(
    resource: Resource,
    { namespace, name }: ObjectKey,
    signal: AbortSignal,
    store: (object: KubeObject | undefined) => void,
  ): Promise<void> {
    const { client, options } = this.context;
    const saw = (object: KubeObject | undefined): void => {
      store(object);
      this.repairs?.add('webhook');
      this.onChange();
    };
    return new Reflector(client, {
      resource,
      namespaces: namespace ? [namespace] : [],
      fieldSelector: `metadata.name=${name}`,
      mode: options.syncMode,
      pollIntervalMs: options.pollIntervalMs,
      sink: { replace: ([object]) => saw(object), set: saw, remove: () => saw(undefined) },
    }).run(signal);
  }

  private async repair(signal: AbortSignal): Promise<number | undefined> {
    const { context, configuration } = this;
    if (!configuration?.webhooks) return undefined;
    const { apiVersion, kind, metadata, webhooks } = configuration;
    const { name, uid, resourceVersion } = metadata;
    // The configuration owns the Secret, so that uninstalling or switching off leaves nothing behind.
    const ownerReferences = [{ apiVersion, kind, name, uid }];
    const home = {
      metadata: { ...webhookNames(context.options).secret, ownerReferences },
      subject: 'Holdfast webhook CA',
      purpose: 'the admission webhook',
    };
    const authority = await keepAuthority(context, home, signal);
    const wanted = webhooks.map((one) => ({
      ...one,
      clientConfig: completed(one.clientConfig, authority),
    }));
    if (!isDeepStrictEqual(wanted, webhooks)) {
      const patch = { metadata: { resourceVersion }, webhooks: wanted };
      await context.client.patch(WEBHOOK_CONFIGURATIONS, { name }, patch, signal);
    }
    return RECHECK_MS;
  }
}
