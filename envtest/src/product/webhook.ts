import { KINDS, REVIEWED_KINDS } from '../../../packages/parser/src/kinds.ts';
import type { KubeObject } from '../cluster/kinds.ts';
import { object } from '../cluster/objects.ts';

/** As the chart's, but for the manager with `--webhook-listen` on this port, since no Service leads anywhere. */
export function webhookConfiguration(port: number): KubeObject {
  const rules = REVIEWED_KINDS.map((kind) => ({
    apiGroups: [KINDS[kind].group],
    apiVersions: KINDS[kind].versions,
    resources: [KINDS[kind].plural],
    operations: ['CREATE', 'UPDATE'],
  }));
  const webhook = {
    name: 'holdfast.webhook.holdfast.dev',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    failurePolicy: 'Ignore',
    clientConfig: { url: `https://127.0.0.1:${port}` },
    rules,
  };
  return object('ValidatingWebhookConfiguration', 'holdfast-webhook', { webhooks: [webhook] });
}
