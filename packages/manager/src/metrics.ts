import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

const LATENCY_BUCKETS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10];

interface Description<L> {
  readonly name: string;
  readonly help: string;
  readonly labelNames: L[];
  readonly registers: Registry[];
}

/** Every label has a small, fixed set of values, but for `fleet`, which has one per fleet. */
export class Metrics {
  readonly ready: Gauge;
  readonly leader: Gauge;
  readonly apiReachable: Gauge;
  readonly apiRequests: Counter<'verb' | 'result'>;
  readonly kindState: Gauge<'kind' | 'state'>;
  readonly kindMode: Gauge<'kind' | 'mode'>;
  readonly kindStaleSeconds: Gauge<'kind'>;
  readonly controllerRunning: Gauge<'controller'>;
  readonly translationSeconds: Histogram;
  readonly pushSeconds: Histogram<'type'>;
  readonly rejectedObjects: Gauge<'kind'>;
  readonly proxies: Gauge<'fleet' | 'state'>;
  readonly heldProxies: Gauge<'fleet'>;
  readonly workFailures: Counter<'work'>;
  readonly reviewSeconds: Histogram<'result'>;
  private readonly collectors = new Set<() => void>();

  constructor(registry: Registry) {
    function described<L extends string>(
      name: string,
      help: string,
      ...labelNames: L[]
    ): Description<L> {
      return { name: `holdfast_${name}`, help, labelNames, registers: [registry] };
    }
    const timing = { buckets: LATENCY_BUCKETS };

    // The registry reads metrics in this order, so the first one's `collect` serves them all.
    this.ready = new Gauge({
      ...described('ready', '1 once the gate is passed and the caches are warm.'),
      collect: () => this.collectors.forEach((collect) => collect()),
    });
    this.leader = new Gauge(described('leader', '1 on the leader, 0 on a standby.'));
    this.apiReachable = new Gauge(
      described('api_reachable', '1 while the API server answers as ready.'),
    );
    this.apiRequests = new Counter(
      described(
        'api_requests_total',
        'API requests by verb, and ok or error class.',
        'verb',
        'result',
      ),
    );
    this.kindState = new Gauge(
      described(
        'kind_state',
        '1 for the state of each kind: synced, absent or unknown.',
        'kind',
        'state',
      ),
    );
    this.kindMode = new Gauge(
      described(
        'kind_sync_mode',
        '1 for the way each kind is followed: watch or poll.',
        'kind',
        'mode',
      ),
    );
    this.kindStaleSeconds = new Gauge(
      described('kind_stale_seconds', 'How long changes to a kind may have gone unseen.', 'kind'),
    );
    this.controllerRunning = new Gauge(
      described(
        'controller_running',
        '1 for each controller that this manager runs.',
        'controller',
      ),
    );
    this.translationSeconds = new Histogram({
      ...described('translation_duration_seconds', 'Time to translate one batch of changes.'),
      ...timing,
    });
    this.pushSeconds = new Histogram({
      ...described('push_duration_seconds', 'Time from a push to its being live.', 'type'),
      ...timing,
    });
    this.rejectedObjects = new Gauge(
      described('rejected_objects', 'Objects with an error, as the leader counts them.', 'kind'),
    );
    this.proxies = new Gauge(
      described(
        'proxies',
        'Proxies that are in_sync, out_of_sync or unreachable.',
        'fleet',
        'state',
      ),
    );
    this.heldProxies = new Gauge(
      described(
        'held_proxies',
        'Proxies that are left as they are, since their config came from another cluster.',
        'fleet',
      ),
    );
    this.workFailures = new Counter(
      described(
        'work_failures_total',
        'Steps of background work that failed and are retried.',
        'work',
      ),
    );
    this.reviewSeconds = new Histogram({
      ...described(
        'webhook_review_duration_seconds',
        'Time to answer an admission review: clean, warned, refused or unchecked.',
        'result',
      ),
      ...timing,
    });
  }

  /** Calls `collect` before each scrape, so that it can set gauges from current state. */
  onScrape(collect: () => void): void {
    this.collectors.add(collect);
  }

  /** Lets go of the parts that `onScrape` was given, and of what only a leader reports. */
  startOver(): void {
    this.collectors.clear();
    for (const gauge of [this.proxies, this.heldProxies, this.rejectedObjects]) gauge.reset();
  }
}
