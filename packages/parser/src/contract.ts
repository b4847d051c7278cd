import type { Change, ProxyConfig, Source } from '@holdfast/config';
import type { FleetDeployment } from './fleet-config/deployment.ts';
import type { Kind } from './kinds.ts';
import type { Reason } from './reasons.ts';

export type { Kind, Reason };

/** An object as the API server's JSON has it: defaults applied, timestamps as strings. */
export interface RawObject {
  readonly apiVersion?: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid?: string;
    readonly resourceVersion?: string;
    readonly generation?: number;
    readonly creationTimestamp?: string;
    readonly deletionTimestamp?: string;
    readonly finalizers?: readonly string[];
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
  };
}

export type ClassKind = 'IngressClass' | 'GatewayClass';

export interface ClassObject extends RawObject {
  readonly spec?: { readonly controller?: string; readonly controllerName?: string };
  /** It is gone from the cluster, and this is a copy of its last version. */
  readonly missing?: true;
}

/** All that is needed to serve a class after it has been deleted. */
export interface SavedClass {
  readonly kind: ClassKind;
  readonly object: ClassObject;
  /** For the adopted class: ingress-nginx's ConfigMaps, by `NAMESPACE/NAME`. */
  readonly configMaps?: Readonly<Record<string, SavedConfigMap>>;
}

export interface SavedConfigMap {
  readonly data: Readonly<Record<string, string>>;
  /** It was deleted with the class, and `data` is in use in its place. */
  readonly kept: boolean;
}

/** A class that this controller serves. */
export interface OurClass extends SavedClass {
  /** Whether it has a fleet. */
  readonly use: 'used' | 'unused' | 'unknown';
}

/** Keeps a copy of each deleted class of ours, and has it served while anything refers to it. */
export interface ClassKeeper {
  /** As of the last flush. It is the same array until a class, or its use, may have changed. */
  list(): readonly OurClass[];
  /**
   * An input: the classes that an earlier leader saved. Until the first call, a fleet that may
   * belong to one of them waits for the kind ConfigMap, in which they are saved.
   */
  recall(saved: readonly SavedClass[]): void;
}

export interface ObjectRef {
  readonly kind: Kind;
  /** Left out for a cluster-scoped kind. */
  readonly namespace?: string;
  readonly name: string;
}

export interface ParserOptions {
  readonly ingressController: string;
  readonly gatewayController: string;
  /** The manager's own: where Ingress fleets run, and whose FleetConfigs are trusted. */
  readonly namespace: string;
  readonly allowExternalName: boolean;
  /** For Ingress fleets whose FleetConfig names none. */
  readonly defaultCertificate?: { readonly namespace: string; readonly name: string };
  readonly adoptNginx?: NginxAdoption;
  /** What one namespace's routes may take of a fleet's config, in place of the usual limit. */
  readonly namespaceBudget?: { readonly matches: number; readonly bytes: number };
  /** The namespaces whose Ingresses alone may use a host, or all hosts under a `*.` wildcard. */
  readonly reservedHosts?: ReadonlyMap<string, readonly string[]>;
  /** An annotation needs a ReferenceGrant to name an object of another namespace. */
  readonly requireReferenceGrants?: boolean;
  /** Gives the translator its `classes`. Without it, a class's fleets go when the class does. */
  readonly keepClasses?: boolean;
}

/** An installation of ingress-nginx whose Ingresses are served too, with its defaults. */
export interface NginxAdoption {
  readonly className: string;
  readonly configMap: { readonly namespace: string; readonly name: string };
  /** The ConfigMaps of its `--tcp-services-configmap` and `--udp-services-configmap`. */
  readonly tcpServices?: NginxAdoption['configMap'];
  readonly udpServices?: NginxAdoption['configMap'];
  /** Until then the addresses in its Ingresses' status, and so DNS, are left to ingress-nginx. */
  readonly writeStatus: boolean;
  /** Only a host's owner decides for the whole host, as in our own classes. */
  readonly strictHosts?: boolean;
}

/** How an entry of `tcp-services` or `udp-services` compares with ingress-nginx. It may have several. */
export interface StreamFinding {
  /** Such as `tcp/22`. */
  readonly key: string;
  /** Left out for an entry that cannot be read. */
  readonly port?: number;
  readonly verdict: 'same' | 'differs' | 'unjudged' | 'closed';
  readonly detail: string;
}

export interface StreamReport {
  readonly configMap: NginxAdoption['configMap'];
  readonly protocol: 'tcp' | 'udp';
  readonly findings: readonly StreamFinding[];
}

/** What a problem is about, for code to read. Its `field` and `message` are only for people. */
export interface Subject {
  /** The other object that the problem lies with. */
  readonly object?: ObjectRef;
  /** That object does not exist. */
  readonly missing?: true;
  /** The key of an ingress-nginx annotation, without the prefix. */
  readonly annotation?: string;
  /** A key of ingress-nginx's ConfigMap. */
  readonly setting?: string;
  /** Set if the problem costs only this part of the object, whose rules are served without it. */
  readonly part?: 'tls' | 'alias' | 'mirror';
  /** The fleet in which the object is past its namespace's budget. */
  readonly budgetIn?: FleetId;
  /** It only follows from another problem at the same field, which has the cause. */
  readonly follows?: true;
}

/** Something wrong with an object, which its owner can put right. */
export interface Problem {
  /** An error stops something from being served as written; a warning does not. */
  readonly severity: 'error' | 'warning';
  readonly reason: Reason;
  readonly subject?: Subject;
  /** Such as `spec.rules[0].http.paths[1].backend.service.name`. */
  readonly field: string;
  readonly message: string;
  /** If the message first says which routes the problem closes: the rest of it, which says why. */
  readonly cause?: string;
  readonly fix: string;
}

/** `ingress/<class>` or `gateway/<namespace>/<name>`. */
export type FleetId = string;

/** The IngressClass or Gateway that a fleet exists for. */
export interface FleetOwner extends ObjectRef {
  readonly apiVersion: string;
  readonly uid: string;
  readonly generation: number;
  readonly labels: Readonly<Record<string, string>>;
  /** An IngressClass that is terminating or gone, and that Ingresses still refer to. */
  readonly deleted?: true;
}

export interface Fleet {
  /** Undefined when no object of ours asks for this fleet; its config is then empty. */
  readonly owner: FleetOwner | undefined;
  /** The name of the owner's class, if the owner is a Gateway. */
  readonly gatewayClass?: string;
  /** How to run its proxies. Left out while that cannot be told: what runs then stays as it is. */
  readonly deployment?: FleetDeployment;
  /** Its FleetConfig's `tcpServices` and `udpServices`, for a leader to record as JSON. */
  readonly streams?: object;
  /** For the adopted class: what becomes of ingress-nginx's TCP and UDP services. */
  readonly adoptedStreams?: readonly StreamReport[];
  /** What a Gateway asks of the resources that are made for it. */
  readonly infrastructure?: {
    readonly labels: Readonly<Record<string, string>>;
    readonly annotations: Readonly<Record<string, string>>;
    /** Requested IP addresses. */
    readonly addresses: readonly string[];
  };
  /** Changed in place by `flush`. */
  readonly config: ProxyConfig;
  /** While any kind that the fleet depends on is unknown, its config must not be published. */
  readonly unknownKinds: readonly Kind[];
  /**
   * Some part of it waits for a Secret or ConfigMap and keeps its previous output meanwhile. A new
   * leader must not publish yet, since the proxies may hold more than that previous output.
   */
  readonly pending: boolean;
}

export interface FleetAddress {
  readonly type: 'IPAddress' | 'Hostname';
  readonly value: string;
}

/** What only the manager can know of a fleet. Whatever is left out stays as it is in statuses. */
export interface FleetObservation {
  readonly addresses?: readonly FleetAddress[];
  /** The newest generation of the owner whose config a proxy has acknowledged. */
  readonly acknowledgedGeneration?: number;
  /** Listeners of the config that some proxy cannot serve, with why. */
  readonly refusedListeners?: readonly { readonly source: Source; readonly message: string }[];
  /** The JSON of its `settings` entry as a leader last recorded it, for when its FleetConfig is lost. */
  readonly recordedSettings?: string;
  /** The same for its `streams`. */
  readonly recordedStreams?: string;
  /** Why the fleet cannot run, with a reason of a Gateway's `Programmed` condition. */
  readonly failure?: { readonly reason: string; readonly message: string };
}

/** What changed since the last flush. */
export interface Translation {
  /** Fleets of which anything changed, with the changes to their configs, if any. */
  readonly fleets: ReadonlyMap<FleetId, readonly Change[]>;
  /** For each of those changes, the entry that it replaced or removed, if there was one. */
  readonly replaced: ReadonlyMap<Change, Change[2]>;
  /** Objects whose wanted or stored status changed, so that `statusUpdate` is worth asking. */
  readonly statuses: readonly ObjectRef[];
  /** Objects whose problems changed. */
  readonly problems: readonly ObjectRef[];
  /** Secrets and ConfigMaps that came to be referenced, or stopped being so. */
  readonly referenced: readonly ObjectRef[];
  readonly released: readonly ObjectRef[];
  /** Exceptions, to be logged. Each hurt only the object that was being translated. */
  readonly errors: readonly Error[];
  /** When to flush again even if no input changes, on the clock that `flush` is given. */
  readonly nextDeadline?: number;
}

export interface StatusUpdate {
  /** Of the stored object that `status` was merged with. */
  readonly resourceVersion: string | undefined;
  /** The whole status, with other controllers' entries as they were. */
  readonly status: object;
}

/** Where one version of an object has gone. */
export interface Placement {
  readonly uid: string;
  readonly resourceVersion: string | undefined;
  /** Empty for an object that is another controller's. */
  readonly fleets: readonly FleetId[];
  /** It waits for something unknown or pending; its output and problems may be an older version's. */
  readonly held: boolean;
}

/** An object that is about to be stored. */
export interface ReviewRequest {
  readonly kind: Kind;
  readonly object: RawObject;
  /** The version that it replaces. */
  readonly stored?: RawObject;
  /** Asked between two pieces of work. */
  readonly shouldPause?: () => boolean;
}

export type ReviewResult =
  | {
      readonly type: 'judged';
      readonly problems: readonly Problem[];
      /** Those that close a route, are the object's own mistake, and are new in this version. */
      readonly breaking: readonly Problem[];
    }
  | { readonly type: 'too-large' }
  /** It depends on a kind that is not listed yet. */
  | { readonly type: 'unknown' };

/** A Secret or ConfigMap as the API server has it. There is no `object` if it does not exist. */
export interface Fetched {
  readonly ref: ObjectRef;
  readonly object: RawObject | undefined;
}

/**
 * Yields to pause, with the Secrets and ConfigMaps that it would like to read, if any. They are all
 * in the reviewed object's namespace. Nothing is said of one that is left out of the answer.
 */
export type Review = Generator<readonly ObjectRef[], ReviewResult, readonly Fetched[]>;

/** The resource store and its translation. Inputs only mark work; `flush` does it. */
export interface Translator {
  /**
   * Swaps in all objects of a kind, which is known from then on. An absent kind is an empty list.
   * Every kind starts unknown. A manager never calls this for Secrets and ConfigMaps: it answers
   * each referenced one with `set` or `remove`, and until then that one is pending.
   */
  replace(kind: Kind, objects: Iterable<RawObject>): void;
  /**
   * Makes a kind unknown again, as when its CRD has appeared but is not listed yet. Copies of
   * Secrets and ConfigMaps stay in use, and their fleets are pending until each is answered anew.
   */
  suspend(kind: Kind): void;
  /** As `suspend`, for one Secret or ConfigMap that is known or feared to have changed. */
  doubt(ref: ObjectRef): void;
  set(kind: Kind, object: RawObject): void;
  remove(ref: ObjectRef): void;
  observe(fleet: FleetId, observation: FleetObservation): void;
  /**
   * Does work of the next `flush` until `shouldPause` says to stop, and returns whether it is all
   * done. Fleets stay as they were until that flush. Statuses must not be asked for meanwhile.
   */
  prepare(nowMs: number, shouldPause: () => boolean): boolean;
  /** `nowMs` is from any steady clock. Without it, nothing is kept for a grace period. */
  flush(nowMs?: number): Translation;

  /** Only with the option `keepClasses`. */
  readonly classes?: ClassKeeper;
  /** The fleets that have an owner. */
  fleetIds(): Iterable<FleetId>;
  fleet(id: FleetId): Fleet;
  /** The identity of an object that can have a status or problems. Undefined when it is gone. */
  identify(ref: ObjectRef): { readonly apiVersion: string; readonly uid: string } | undefined;
  /** Ask right after `flush`. Undefined for an object that is not stored, or not translated itself. */
  placement(ref: ObjectRef): Placement | undefined;
  /** Objects that we have a status for, or that still carry one of ours. */
  objectsWithStatus(): Iterable<ObjectRef>;
  /** Undefined when the stored status is right, or cannot be judged yet. `now` is RFC 3339. */
  statusUpdate(ref: ObjectRef, now: string): StatusUpdate | undefined;
  objectsWithProblems(): Iterable<ObjectRef>;
  problems(ref: ObjectRef): readonly Problem[];
  /** What would be wrong with an object if it were stored. It changes nothing, and may run at any time. */
  review(request: ReviewRequest): Review;
}
