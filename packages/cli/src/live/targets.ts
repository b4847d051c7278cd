import { ALL_KINDS, KINDS } from '@holdfast/manager/kinds';
import type { Kind, ObjectRef } from '@holdfast/parser';
import type { WaitFlags } from '../commands/subcommand.ts';
import { EXIT, ExitError } from '../exit.ts';

const CAN_BE_LIVE = ALL_KINDS.filter((kind) => KINDS[kind].canBeLive);
const HAVE_CONDITIONS = ALL_KINDS.filter((kind) => {
  const { status } = KINDS[kind];
  return status !== undefined && status !== 'loadBalancer';
});

/** As kubectl takes and prints it: `ing/shop`, `httproutes/shop`, `ingress.networking.k8s.io/shop`. */
function parseTarget(text: string, kinds: readonly Kind[], namespace: string): ObjectRef {
  const [, written = '', name] = /^([^./]+)[^/]*\/([^/]+)$/.exec(text) ?? [];
  if (!name)
    throw new ExitError(
      EXIT.usage,
      `"${text}" is not KIND/NAME, such as ingress/shop; a namespace is given with -n`,
    );
  const word = written.toLowerCase();
  const kind = kinds.find((one) =>
    [one.toLowerCase(), KINDS[one].plural, KINDS[one].shortName].includes(word),
  );
  if (!kind)
    throw new ExitError(
      EXIT.usage,
      `cannot wait for "${written}" in this way; use ${kinds.join(', ')}, or another --for`,
    );
  return { kind, namespace: KINDS[kind].scope === 'cluster' ? undefined : namespace, name };
}

/** The objects that are named, and those in the files that can be waited for. */
export async function findTargets(
  named: readonly string[],
  flags: WaitFlags,
  namespace: string,
  signal: AbortSignal,
): Promise<ObjectRef[]> {
  const kinds = flags.for === 'live' ? CAN_BE_LIVE : HAVE_CONDITIONS;
  const targets = named.map((text) => parseTarget(text, kinds, namespace));
  if (flags.filename.length > 0) {
    const { readManifests } = await import('../input/manifests.ts');
    const { byRef } = await readManifests(flags.filename, namespace, signal);
    for (const { ref } of byRef.values()) if (kinds.includes(ref.kind)) targets.push(ref);
  }
  if (targets.length > 0) return targets;
  throw new ExitError(
    EXIT.usage,
    `nothing to wait for: give KIND/NAME or -f, with one of ${kinds.join(', ')}`,
  );
}
