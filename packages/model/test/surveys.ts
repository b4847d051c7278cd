import type { KubeObject } from '@holdfast/envtest';
import { createTranslator, type Kind, type ParserOptions } from '@holdfast/parser';
import { ALL_KINDS, KINDS } from '@holdfast/parser/kinds';
import { noObjects, surveyTranslator } from '../src/index.ts';

const OPTIONS = {
  ingressController: 'holdfast.dev/ingress-controller',
  gatewayController: 'holdfast.dev/gateway-controller',
  namespace: 'holdfast',
  allowExternalName: false,
};

export const ENDPOINT = { address: '10.0.0.1', port: 8080 };

/** Of a cluster that has these objects. */
export function surveyOf(
  all: readonly (KubeObject | KubeObject[])[],
  more: Partial<ParserOptions> = {},
) {
  const options = { ...OPTIONS, ...more };
  const objects = noObjects();
  for (const object of all.flat()) {
    const kind = object.kind as Kind;
    const namespace =
      KINDS[kind].scope === 'cluster' ? undefined : (object.metadata.namespace ?? 'default');
    objects[kind].push({ ...object, metadata: { ...object.metadata, namespace } });
  }
  const translator = createTranslator(options);
  for (const kind of ALL_KINDS) translator.replace(kind, objects[kind]);
  translator.flush();
  return surveyTranslator(translator, objects, options);
}
