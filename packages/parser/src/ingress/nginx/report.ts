import type { RawObject } from '../../contract.ts';
import { objectKey } from '../../translation/index.ts';
import { readWaivers, writtenAnnotations } from '../annotations.ts';
import { readAnnotations, withoutPassthrough } from './annotations.ts';
import { withWaivers, type Finding, type Verdict } from './findings.ts';
import { keysWaivedFor } from './waivers.ts';

export interface MigrationReport {
  /** The worst of its findings'. */
  readonly verdict: Verdict;
  /** One for each ingress-nginx annotation, by its key without the prefix; for a snippet, perhaps more. */
  readonly findings: readonly Pick<Finding, 'key' | 'verdict' | 'detail'>[];
}

/**
 * What becomes of an Ingress's annotations, given the waivers on its class. What depends on other
 * objects, such as a missing Secret, shows among the Ingress's problems instead.
 */
export function migrationReport(ingress: RawObject, ingressClass?: RawObject): MigrationReport {
  const { namespace = 'default', name } = ingress.metadata;
  const waivers = ingressClass ? readWaivers(ingressClass.metadata) : [];
  const waived = keysWaivedFor(objectKey({ namespace, name }), waivers);
  const written = writtenAnnotations(ingress.metadata) ?? new Map<string, string>();
  const endsTls = written.has('ssl-passthrough') && waived.includes('ssl-passthrough');
  const read = (endsTls ? withoutPassthrough : readAnnotations)(written);
  const findings = withWaivers(read.findings, waived).map(({ key, verdict, detail }) => ({
    key,
    verdict,
    detail,
  }));
  const worst = (['closed', 'differs'] as const).find((verdict) =>
    findings.some((finding) => finding.verdict === verdict),
  );
  return { verdict: worst ?? 'same', findings };
}
