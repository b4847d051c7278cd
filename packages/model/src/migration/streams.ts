// What becomes of ingress-nginx's `tcp-services` and `udp-services`. The parser judges each entry, and
// this adds what only other objects tell.
import { migrationReport, type RawObject, type StreamReport } from '@holdfast/parser';
import { classOf } from '../survey/classes.ts';
import type { Survey } from '../survey/survey.ts';
import { some } from '../words.ts';
import { worst, type Migration, type Remark } from './verdict.ts';

const PROTOCOLS = ['tcp', 'udp'] as const;
type Protocol = (typeof PROTOCOLS)[number];

interface Service extends RawObject {
  readonly spec?: {
    readonly type?: string;
    readonly ports?: readonly { readonly port: number; readonly protocol?: string }[];
  };
}

/** The ports that ingress-nginx's own Services publish. Undefined if none of those is to be seen. */
function publishedPorts({ objects, options }: Survey, wanted: Protocol): number[] | undefined {
  const own = objects.Service.filter(
    ({ metadata, spec }: Service) =>
      metadata.namespace === options.adoptNginx?.configMap.namespace &&
      metadata.labels?.['app.kubernetes.io/name'] === 'ingress-nginx' &&
      ['LoadBalancer', 'NodePort'].includes(spec?.type ?? ''),
  );
  if (own.length === 0) return undefined;
  const ports = own
    .flatMap(({ spec }: Service) => spec?.ports ?? [])
    .flatMap(({ port, protocol = 'TCP' }) => (protocol.toLowerCase() === wanted ? port : []));
  return [...new Set(ports)];
}

/** ingress-nginx serves an entry only inside its pods until someone adds the port to its Service. */
function newlyPublished(survey: Survey, { protocol, findings }: StreamReport): Remark[] {
  const published = publishedPorts(survey, protocol);
  const detail = "ingress-nginx's Service does not publish this port, and Holdfast's does";
  const keys = findings.flatMap(({ key, port, verdict }) =>
    port && verdict !== 'closed' && published?.includes(port) === false ? key : [],
  );
  return [...new Set(keys)].map((key) => ({ key, verdict: 'differs', detail }));
}

/** Such a snippet is part of nginx's whole `stream` block, so it may restrict every port. */
function snippetRemarks({ objects, options }: Survey, { findings }: StreamReport): Remark[] {
  const adopted = options.adoptNginx?.className;
  const names = objects.Ingress.filter((one) => (classOf(one, adopted) ?? adopted) === adopted)
    .filter((one) => migrationReport(one).findings.some(({ key }) => key === 'stream-snippet'))
    .map(({ metadata: { namespace = '', name } }) => `${namespace}/${name}`);
  if (names.length === 0) return [];
  const detail = `the stream-snippet of Ingress ${some(names)} is not applied`;
  const keys = findings.flatMap(({ key, verdict }) => (verdict === 'closed' ? [] : key));
  return [...new Set(keys)].map((key) => ({ key, verdict: 'differs', detail }));
}

function remarksOn(survey: Survey, report: StreamReport | undefined): Remark[] {
  if (!report)
    return [{ key: 'data', verdict: 'unjudged', detail: 'it needs an object that cannot be read' }];
  const more = [...newlyPublished(survey, report), ...snippetRemarks(survey, report)];
  const own = report.findings
    .filter(({ key, verdict }) => verdict !== 'same' || !more.some((one) => one.key === key))
    .map(({ key, verdict, detail }) => ({ key, verdict, detail }));
  return [...own, ...more].sort((a, b) => a.key.localeCompare(b.key, 'en', { numeric: true }));
}

/** One for each of the two ConfigMaps that is named, with a remark or more for each entry. */
export function streamMigrations(survey: Survey): Migration[] {
  const { options, translator } = survey;
  const { adoptNginx } = options;
  if (!adoptNginx) return [];
  const { owner, adoptedStreams } = translator.fleet(`ingress/${adoptNginx.className}`);
  return PROTOCOLS.flatMap((protocol) => {
    const configMap = adoptNginx[`${protocol}Services`];
    if (!configMap || !owner) return [];
    const object = { kind: 'ConfigMap', ...configMap } as const;
    const report = adoptedStreams?.find((one) => one.protocol === protocol);
    const findings = remarksOn(survey, report);
    return { object, ...survey.locate(object, 'data'), verdict: worst(findings), findings };
  });
}

/** What the report cannot tell of these ports; a sentence each. */
export function streamAdvice(survey: Survey): string[] {
  const { adoptNginx } = survey.options;
  return PROTOCOLS.flatMap((protocol) => {
    const [name, published] = [protocol.toUpperCase(), publishedPorts(survey, protocol)];
    if (adoptNginx?.[`${protocol}Services`]) {
      return published
        ? []
        : `Which ${name} ports ingress-nginx publishes: its Service was not found. Holdfast publishes every entry.`;
    }
    const others = published?.filter((port) => protocol === 'udp' || ![80, 443].includes(port));
    return others?.length
      ? `${name} port ${some(others.map(String))} of ingress-nginx's Service: add --adopt-nginx-${protocol}-services NAMESPACE/NAME.`
      : [];
  });
}
