interface Conditioned {
  readonly conditions?: readonly {
    readonly type: string;
    readonly status: string;
    readonly reason: string;
    readonly message: string;
    readonly observedGeneration?: number;
    readonly lastTransitionTime: string;
  }[];
}

/** The status of any Gateway API kind. */
export interface GatewayApiStatus extends Conditioned {
  readonly addresses?: readonly { readonly type: string; readonly value: string }[];
  readonly attachedListenerSets?: number;
  readonly listeners?: readonly (Conditioned & {
    readonly name: string;
    readonly attachedRoutes: number;
    readonly supportedKinds: readonly { readonly kind: string }[];
  })[];
  readonly parents?: readonly (Conditioned & { readonly controllerName: string })[];
  readonly ancestors?: readonly Conditioned[];
  readonly supportedFeatures?: readonly { readonly name: string }[];
}

/** `{ Accepted: 'True Accepted', ResolvedRefs: 'False BackendNotFound' }`. */
export function conditionsOf({ conditions = [] }: Conditioned = {}): Record<string, string> {
  return Object.fromEntries(
    conditions.map(({ type, status, reason }) => [type, `${status} ${reason}`]),
  );
}
