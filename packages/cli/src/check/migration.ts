import {
  migrationReport,
  type MigrationReport,
  type ObjectRef,
  type RawObject,
} from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Position } from '../input/unreadable.ts';
import { columns, count } from '../output.ts';
import { classOf, refOf } from '../survey/classes.ts';
import type { Survey } from '../survey/survey.ts';

const NGINX_CONTROLLER = 'k8s.io/ingress-nginx';
const VERDICTS = {
  same: 'behaves the same',
  differs: 'differs',
  closed: 'would be closed',
} as const;

export interface Migration extends MigrationReport, Partial<Position> {
  readonly object: ObjectRef;
}

interface IngressClass extends RawObject {
  readonly spec?: { readonly controller?: string };
}

function isForNginx({ metadata, spec }: IngressClass): boolean {
  return spec?.controller === NGINX_CONTROLLER || metadata.name === 'nginx';
}

/** One for each Ingress that has ingress-nginx's annotations, or is of an adopted class. */
export function migrations(survey: Survey, adoptedClass: string | undefined): Migration[] {
  const { Ingress, IngressClass } = survey.objects;
  const classes = new Map(IngressClass.map((one) => [one.metadata.name, one]));
  const fallback = IngressClass.find(
    ({ metadata }) =>
      metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true',
  );
  return Ingress.flatMap((ingress) => {
    const className = classOf(ingress) ?? fallback?.metadata.name ?? '';
    const report = migrationReport(ingress, classes.get(className));
    if (report.findings.length === 0 && className !== adoptedClass) return [];
    const object = refOf('Ingress', ingress);
    return { object, ...survey.locate(object, 'metadata.name'), ...report };
  });
}

export function adoptionAdvice({ objects }: Survey, adoptedClass: string | undefined): string[] {
  if (adoptedClass !== undefined) return [];
  return objects.IngressClass.filter(isForNginx).map(
    ({ metadata: { name } }) =>
      `ingress-nginx's defaults and ConfigMap: add --adopt-nginx-class ${name}.`,
  );
}

export function migrationLines(all: readonly Migration[]): string[] {
  if (all.length === 0) return [];
  const tally = Object.keys(VERDICTS).map(
    (verdict) => `${all.filter((one) => one.verdict === verdict).length} ${verdict}`,
  );
  return [
    ...all.flatMap(({ object, file, line = 1, verdict, findings }) => [
      `${describeRef(object)}${file === undefined ? '' : ` (${file}:${line})`} ${VERDICTS[verdict]}`,
      ...columns(findings.map((finding) => [`  ${finding.verdict}`, finding.key, finding.detail])),
    ]),
    `${count(all.length, 'Ingress', 'Ingresses')}: ${tally.join(', ')}.`,
  ];
}
