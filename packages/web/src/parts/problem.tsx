import type { Finding } from '@holdfast/model/finding';
import type { JSX } from 'preact';
import { routesLink } from '../location.ts';
import type { Named } from '../words.ts';
import { Badge, ObjectName, Prose } from './basics.tsx';

const KINDS_WITH_ROWS = ['Ingress', 'HTTPRoute', 'GRPCRoute'];

/** An object's name, which leads to its rules if it is of a kind that has any. */
export function ObjectLink({ object }: { readonly object: Named }): JSX.Element {
  const name = <ObjectName object={object} />;
  return KINDS_WITH_ROWS.includes(object.kind) ? <a href={routesLink(object)}>{name}</a> : name;
}

export function FilePosition({ file, line }: Pick<Finding, 'file' | 'line'>): JSX.Element | null {
  return file === undefined ? null : <span class="mono muted">{`${file}:${line ?? 1}`}</span>;
}

function Problem({ finding }: { readonly finding: Finding }): JSX.Element {
  const { severity, reason, object, field, message, fix, file, line } = finding;
  return (
    <li class="problem">
      <div class="about">
        <ObjectLink object={object} />
        <Badge tone={severity === 'error' ? 'bad' : 'warn'}>
          {severity} · {reason}
        </Badge>
        <FilePosition file={file} line={line} />
      </div>
      <div>
        <p>
          <Prose text={message} />
        </p>
        <p class="mono muted">{field}</p>
        <p class="fix">
          <b>Fix</b> <Prose text={fix} />
        </p>
      </div>
    </li>
  );
}

export function problemRow(finding: Finding): JSX.Element {
  return <Problem finding={finding} />;
}
