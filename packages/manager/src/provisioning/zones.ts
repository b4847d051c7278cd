import type { Context } from '../context.ts';
import { WorkQueue } from '../work-queue.ts';
import { NODES } from './resources.ts';

const ZONE_LABEL = 'topology.kubernetes.io/zone';
/** Nodes come and go, and a name can be used again in another zone. */
const REMEMBERED_MS = 60 * 60_000;

/** The zones of the nodes that proxies run on. Each is read by itself: a cluster may have thousands. */
export class Zones {
  private readonly byNode = new Map<string, { readonly askedAt: number; zone?: string }>();
  private readonly queue: WorkQueue<string>;

  constructor(
    private readonly context: Context,
    onChange: () => void,
  ) {
    this.queue = new WorkQueue<string>(context, {
      name: 'reading zones',
      concurrency: 1,
      key: (node) => node,
      handle: async (name, signal) => {
        // Or a read that is forbidden would be tried for ever, for each node that there ever was.
        if (!this.byNode.has(name)) return undefined;
        const node = await context.client.get(NODES, { name }, signal, { metadataOnly: true });
        const known = this.byNode.get(name);
        if (known) known.zone = node?.metadata.labels?.[ZONE_LABEL];
        if (known?.zone) onChange();
        return undefined;
      },
    });
  }

  run(signal: AbortSignal): Promise<void> {
    return this.queue.run(signal);
  }

  /** Undefined until it has been read. */
  of(node: string): string | undefined {
    const now = this.context.clock.now();
    for (const [name, { askedAt }] of this.byNode) {
      if (now - askedAt < REMEMBERED_MS) break;
      this.byNode.delete(name);
    }
    if (!this.byNode.has(node)) {
      this.byNode.set(node, { askedAt: now });
      this.queue.add(node);
    }
    return this.byNode.get(node)?.zone;
  }
}
