import { randomUUID } from 'node:crypto';
import {
  checkReport,
  routeTable,
  type CheckReport,
  type RouteTable,
  type Survey,
} from '@holdfast/model';
import { byObject, isError, type Finding } from '@holdfast/model/finding';
import type { FleetId } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { trafficKey, type RouteDetail, type RouteSummary, type Totals } from '@holdfast/web/api';

/** What the screens show of one survey, worked out once for every tab that asks. */
export class Snapshot {
  readonly revision = randomUUID();
  /** Errors come first among its problems. */
  readonly report: CheckReport;
  /** By `trafficKey`, for the objects of every namespace. */
  readonly fleetsByKey = new Map<string, Set<FleetId>>();
  private readonly table: RouteTable;
  private readonly problemsByObject: ReadonlyMap<string, Finding[]>;

  constructor(
    readonly survey: Survey,
    readonly proxyProblems: readonly Finding[],
    namespace: string | undefined,
  ) {
    const findings = [...proxyProblems, ...survey.findings];
    const report = checkReport({ ...survey, findings }, namespace);
    const problems = report.problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
    const { rows, backends } = routeTable(survey);
    for (const { object, fleet } of rows) {
      const key = trafficKey(object);
      this.fleetsByKey.set(key, (this.fleetsByKey.get(key) ?? new Set<FleetId>()).add(fleet));
    }
    this.report = { ...report, problems };
    this.problemsByObject = byObject(problems);
    this.table = {
      rows: rows.filter(({ object }) => object.namespace === (namespace ?? object.namespace)),
      backends,
    };
  }

  totals(): Totals {
    const { fleets, errors, warnings, migration } = this.report;
    return {
      fleets,
      errors,
      warnings,
      routes: this.table.rows.length,
      migrations: migration.length,
    };
  }

  routes(): RouteSummary[] {
    return this.table.rows.map((row) => {
      const { id, fleet, object, hosts, matches, action, status, closed, backends } = row;
      return {
        ...{ id, fleet, object, hosts, matches, action, status, closed, backends },
        canary: row.canary,
        listeners: [...new Set(row.listeners.map(({ protocol, port }) => `${protocol}:${port}`))],
        policies: [...new Set(row.policies.map(({ field }) => field))],
        endpointsKnown: backends.every(
          (one) => this.table.backends[one.id ?? '']?.endpointsKnown !== false,
        ),
        severity: this.problemsByObject.get(describeRef(object))?.[0]?.severity,
      };
    });
  }

  route(id: string): RouteDetail | undefined {
    const row = this.table.rows.find((one) => one.id === id);
    if (!row) return undefined;
    const isUsed = (key: string): boolean => row.backends.some((share) => share.id === key);
    return {
      row,
      backends: Object.fromEntries(
        Object.entries(this.table.backends).filter(([key]) => isUsed(key)),
      ),
      problems: this.problemsByObject.get(describeRef(row.object)) ?? [],
    };
  }
}
