import {
  differencesAmong,
  migrationReport,
  type ObjectRef,
  type RawObject,
} from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { byObject, isError, type Finding } from '../finding.ts';
import { classOf, NGINX_CONTROLLER, refOf } from '../survey/classes.ts';
import type { Survey } from '../survey/survey.ts';
import {
  isAboutCertificate,
  toRemark,
  withWorse,
  worst,
  type Migration,
  type Remark,
  type Verdict,
} from './verdict.ts';

interface IngressClass extends RawObject {
  readonly spec?: { readonly controller?: string };
}

function isForNginx({ metadata, spec }: IngressClass): boolean {
  return spec?.controller === NGINX_CONTROLLER || metadata.name === 'nginx';
}

/** What the parser has to say of an Ingress that one of our fleets takes. */
function translated(
  { translator }: Survey,
  ref: ObjectRef,
  reported: readonly Finding[],
): Remark[] {
  if (translator.placement(ref)?.held)
    return [{ key: 'spec', verdict: 'unjudged', detail: 'it needs an object that cannot be read' }];
  // A Secret that the input lacks is not reported, but closes routes here, and hides what else would.
  const doubtful = translator
    .problems(ref)
    .filter((problem) => isError(problem) && !isAboutCertificate(problem))
    .filter(({ message }) => !reported.some((one) => one.message === message));
  return [
    ...reported.map((one) => toRemark(one)),
    ...doubtful.map((one) => toRemark(one, 'unjudged')),
  ];
}

/**
 * One for each Ingress of an adopted class or of its siblings, and for any other of ours or of
 * ingress-nginx's that has its annotations. None for a cluster that has no class of ingress-nginx's.
 */
export function migrations(survey: Survey): Migration[] {
  const { objects, translator, options } = survey;
  const adoptedClass = options.adoptNginx?.className;
  const isCluster = survey.settings !== undefined;
  if (isCluster && adoptedClass === undefined && !objects.IngressClass.some(isForNginx)) return [];
  const classes = new Map(objects.IngressClass.map((one) => [one.metadata.name, one]));
  const fallback = objects.IngressClass.find(
    ({ metadata }) =>
      metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true',
  );
  const nameOf = (ingress: RawObject): string =>
    classOf(ingress, adoptedClass) ?? fallback?.metadata.name ?? '';
  const differencesOf = differencesAmong(
    objects.Ingress.filter((one) => nameOf(one) === adoptedClass),
  );
  const reported = byObject(survey.findings);

  /** Undefined for an Ingress that is none of this report's business. */
  function beyondAnnotations(ingress: RawObject, isAnnotated: boolean): Remark[] | undefined {
    const [ref, name] = [refOf('Ingress', ingress), nameOf(ingress)];
    const ofClass = translator.problems({ kind: 'IngressClass', name });
    const unserved = (verdict: Verdict, detail: string): Remark[] => [
      { key: 'spec.ingressClassName', verdict, detail },
    ];
    if (translator.placement(ref)?.fleets.length) {
      const own = translated(survey, ref, reported.get(describeRef(ref)) ?? []);
      if (name !== adoptedClass) return isAnnotated ? own : undefined;
      const ofConfigMap = ofClass.filter(({ subject }) => subject?.setting !== undefined);
      return [...own, ...differencesOf(ingress), ...ofConfigMap.map((one) => toRemark(one))];
    }
    if (name === adoptedClass) return unserved('closed', `there is no IngressClass ${name}`);
    if (ofClass.some(({ reason }) => reason === 'ClassNotAdopted'))
      return unserved('closed', `its class ${name} is not the adopted one`);
    const ingressClass = classes.get(name);
    const mayBeAdopted = adoptedClass === undefined && ingressClass && isForNginx(ingressClass);
    return mayBeAdopted && isAnnotated
      ? unserved('unjudged', `its class ${name} is not adopted`)
      : undefined;
  }

  return objects.Ingress.flatMap((ingress) => {
    const annotations = migrationReport(ingress, classes.get(nameOf(ingress))).findings;
    const more = beyondAnnotations(ingress, annotations.length > 0);
    if (!more) return [];
    const [object, findings] = [refOf('Ingress', ingress), withWorse(annotations, more)];
    return {
      object,
      ...survey.locate(object, 'metadata.name'),
      verdict: worst(findings),
      findings,
    };
  });
}

/** An error for each closed object that has none yet, as when no fleet takes it. */
export function closedWithoutError(
  all: readonly Migration[],
  findings: readonly Finding[],
): Finding[] {
  const errors = byObject(findings.filter(isError));
  return all
    .filter(({ object }) => !errors.has(describeRef(object)))
    .flatMap(({ object, file, line, findings: remarks }) =>
      remarks
        .filter(({ verdict }) => verdict === 'closed')
        .map(({ key, detail }): Finding => ({
          object,
          file,
          line,
          severity: 'error',
          reason: 'WouldNotBeServed',
          field:
            key.startsWith('spec') || object.kind !== 'Ingress'
              ? key
              : `metadata.annotations[nginx.ingress.kubernetes.io/${key}]`,
          message: `it would not be served: ${detail}`,
          fix: 'Put that right before you adopt its class.',
        })),
    );
}

/** A mistyped name would otherwise pass, since nothing is then compared. */
export function missingAdoptedClass({ objects, options }: Survey): Finding[] {
  const name = options.adoptNginx?.className;
  if (name === undefined || objects.IngressClass.some(({ metadata }) => metadata.name === name))
    return [];
  return [
    {
      object: { kind: 'IngressClass', name },
      severity: 'error',
      reason: 'WouldNotBeServed',
      field: '--adopt-nginx-class',
      message: 'there is no such class to adopt',
      fix: "Give the name of ingress-nginx's IngressClass.",
    },
  ];
}

export function adoptionAdvice({ objects, options }: Survey): string[] {
  if (options.adoptNginx) return [];
  return objects.IngressClass.filter(isForNginx).map(
    ({ metadata: { name } }) =>
      `ingress-nginx's defaults and ConfigMap: add --adopt-nginx-class ${name}.`,
  );
}
