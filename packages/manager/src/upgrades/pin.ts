import { canonicalJson } from '@holdfast/config';
import type { V1Container, V1PodTemplateSpec } from '@kubernetes/client-node';
import { hash } from 'node:crypto';
import { z } from 'zod';
import type { ProvisioningOptions } from '../options.ts';
import type { Blueprint, Manifest } from '../provisioning/blueprint.ts';
import { lacksCpuRequest, podTemplate, PROXY_CONTAINER } from '../provisioning/pod-template.ts';
import { DAEMON_SETS } from '../provisioning/resources.ts';
import {
  pauseBetweenPods,
  resourceOfWorkload,
  type Workload,
  type WorkloadSpec,
} from '../provisioning/workload.ts';
import type { Plans } from './plans.ts';

const PIN_ANNOTATION = 'holdfast.dev/pin';
/** Holds the hash of the plan whose step the fleet has finished. */
const DONE_LABEL = 'holdfast.dev/plan-hash';

/** Kubernetes' default, to which the pause of a sound rollout is added. */
const PROGRESS_DEADLINE_S = 600;

/** A tenant can edit the annotation, so this has all of a template that is read. */
const hasContainers = z.object({
  spec: z.object({
    terminationGracePeriodSeconds: z.int().optional(),
    containers: z.array(
      z.object({ image: z.string().optional(), ports: z.array(z.object({})).optional() }),
    ),
  }),
});
const template = z.custom<V1PodTemplateSpec>((value) => hasContainers.safeParse(value).success);
const revision = z.object({ template, inputs: z.string(), done: z.string().optional() });
const recorded = revision.extend({
  step: z.object({ id: z.string(), previous: revision }).optional(),
});

/**
 * What a fleet's pods are made from, as its workload records it: the pod `template` as it was
 * applied, a digest of the FleetConfig's and Gateway's `inputs` to it, the hash of the plan for
 * which it is `done`, and during a `step` what to go back to.
 */
export type Pin = z.output<typeof recorded>;

export function digest(value: unknown): string {
  return hash('sha256', canonicalJson(value)).slice(0, 16);
}

function repositoryOf(image: string): string {
  return image.replace(/@.*$/, '').replace(/:[^:/]*$/, '');
}

/** Leaves out all that the manager itself adds, so that a newer manager makes no fleet due. */
function inputsOf({ deployment, infrastructure, ports }: Blueprint): string {
  const { image, resources, scheduling, podAnnotations, hostPorts } = deployment;
  const { threads, podLabels } = deployment;
  const { minReadySeconds, ...ending } = deployment.rollout;
  const sinceFirstRelease = Object.entries({ threads, podLabels, ...ending });
  return digest([
    image && repositoryOf(image),
    resources ?? {},
    scheduling,
    podAnnotations,
    hostPorts ? ports.map(({ isGuests, ...one }) => (one.protocol === 'TCP' ? one.port : one)) : [],
    infrastructure?.labels,
    infrastructure?.annotations,
    ...sinceFirstRelease.filter(([, value]) => value !== undefined).sort(),
    ...(lacksCpuRequest(deployment) ? ['autoscaling'] : []),
  ]);
}

/** What this manager would run if no plan selected the fleet. */
export function unplanned(blueprint: Blueprint, options: ProvisioningOptions): Pin {
  return { template: podTemplate(blueprint, options), inputs: inputsOf(blueprint) };
}

function proxyIn({ spec }: V1PodTemplateSpec): V1Container | undefined {
  return spec?.containers.find(({ name }) => name === PROXY_CONTAINER);
}

function withImage({ template, inputs }: Pin, image: string | undefined): Pin {
  const copy = structuredClone(template);
  const proxy = proxyIn(copy);
  if (proxy && image) proxy.image = image;
  return { template: copy, inputs };
}

export function atVersion(pin: Pin, version: string): Pin {
  return withImage(pin, `${repositoryOf(proxyIn(pin.template)?.image ?? '')}:${version}`);
}

/** The pods of one kind of workload do not suit the other, so of a pin only the images carry over. */
function carriedOver({ step, ...current }: Pin, wanted: Pin): Pin {
  const repository = repositoryOf(proxyIn(wanted.template)?.image ?? '');
  const remade = ({ template, inputs, done }: Pin): Pin => {
    const image = proxyIn(template)?.image ?? '';
    // Another repository is a change that the fleet is still due for.
    const isBehind = repositoryOf(image) !== repository;
    return { ...withImage(wanted, image), ...(isBehind && { inputs }), done };
  };
  return { ...remade(current), step: step && { ...step, previous: remade(step.previous) } };
}

/** A workload whose record is lost is pinned to the template that it has. */
export function pinOf({ metadata, spec }: Workload): Pin {
  const done = metadata.labels?.[DONE_LABEL];
  try {
    return { ...recorded.parse(JSON.parse(metadata.annotations?.[PIN_ANNOTATION] ?? '')), done };
  } catch {
    return { template: spec?.template ?? {}, inputs: '', done };
  }
}

/** The label and the annotation are always ours, whatever a Gateway asks to have under their names. */
export function pinned(
  { metadata, spec }: Manifest<Omit<WorkloadSpec, 'template'>>,
  { done, ...record }: Pin,
): Manifest<WorkloadSpec> {
  const { [DONE_LABEL]: replaced, ...labels } = metadata.labels ?? {};
  const whole = { ...spec, template: record.template };
  const deadline = PROGRESS_DEADLINE_S + pauseBetweenPods(whole, record.step?.previous.template);
  return {
    metadata: {
      ...metadata,
      labels: done === undefined ? labels : { ...labels, [DONE_LABEL]: done },
      annotations: { ...metadata.annotations, [PIN_ANNOTATION]: canonicalJson(record) },
    },
    spec: spec.strategy ? { ...whole, progressDeadlineSeconds: deadline } : whole,
  };
}

/** What the provisioner is to keep. Only a step changes the version of a fleet that a plan may select. */
export function pinToKeep(
  plans: Plans,
  blueprint: Blueprint,
  options: ProvisioningOptions,
  stored: Workload | undefined,
): Pin {
  const plan = plans.governing(blueprint.owner.labels);
  if (stored && (plan || !plans.known)) {
    const isOnEachNode = resourceOfWorkload(stored) === DAEMON_SETS;
    if (isOnEachNode === (blueprint.deployment.scale.type === 'each-node')) return pinOf(stored);
    return carriedOver(pinOf(stored), unplanned(blueprint, options));
  }
  const wanted = unplanned(blueprint, options);
  const version = plan?.status?.completedVersion;
  return version === undefined ? wanted : atVersion(wanted, version);
}

/** For applying a new pin and nothing else. It conflicts if the workload has changed since. */
export function repinned({ metadata, spec }: Workload, pin: Pin): Manifest<WorkloadSpec> {
  const { replicas, paused, template, selector = {}, ...applied } = spec ?? {};
  return pinned({ metadata, spec: { selector, ...applied } }, pin);
}
