// The AdmissionReview messages of admission.k8s.io/v1.
import { withoutBookkeeping, type KubeObject } from '@holdfast/kube';
import type { ReviewRequest } from '@holdfast/parser';
import { z } from 'zod';
import { KINDS, namespacesFor, REVIEWED_KINDS } from '../caches/kinds.ts';
import type { ManagerOptions } from '../options.ts';

const kubeObject = z.looseObject({ metadata: z.looseObject({ name: z.string() }) });
const admissionReview = z.object({
  request: z.object({
    uid: z.string(),
    kind: z.object({ group: z.string(), kind: z.string() }),
    subResource: z.string().optional(),
    namespace: z.string().default(''),
    operation: z.string(),
    object: kubeObject.nullish().catch(undefined),
    oldObject: kubeObject.nullish().catch(undefined),
  }),
});

export interface Admission {
  readonly uid: string;
  readonly namespace: string;
  /** Undefined for a request that is none of our business. */
  readonly request: ReviewRequest | undefined;
}

/** What the user is told. The object is admitted unless there is a `refusal`. */
export interface Verdict {
  readonly warnings: readonly string[];
  readonly refusal?: string;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if the text is not an AdmissionReview. */
export function readAdmission(
  text: string,
  options: Pick<ManagerOptions, 'namespace' | 'watchNamespaces'>,
): Admission | undefined {
  const { data } = admissionReview.safeParse(parseJson(text));
  if (!data) return undefined;
  const { uid, kind: type, subResource, namespace, operation, object, oldObject } = data.request;
  const kind = REVIEWED_KINDS.find((one) => one === type.kind && KINDS[one].group === type.group);
  const watched = namespacesFor('watched', options);
  const isWatched = watched.length === 0 || watched.includes(namespace);
  // An object that is being deleted is edited only to remove its finalizers.
  const isEdit =
    ['CREATE', 'UPDATE'].includes(operation) && !subResource && !object?.metadata.deletionTimestamp;
  if (!kind || !object || !isWatched || !isEdit) return { uid, namespace, request: undefined };

  const toStore = (version: KubeObject): KubeObject =>
    withoutBookkeeping({ ...version, metadata: { ...version.metadata, namespace } });
  const stored = oldObject ? toStore(oldObject) : undefined;
  return { uid, namespace, request: { kind, object: toStore(object), stored } };
}

export function admissionResponse(uid: string, { warnings, refusal }: Verdict): object {
  const status = refusal && { code: 403, reason: 'Forbidden', message: refusal };
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid, allowed: refusal === undefined, status, warnings },
  };
}
