import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';

/** Debian's HAProxy 3.0 is unpacked here with the libraries that it has in the image. */
const IMAGE_LIBRARIES = env.inRepository('.tools/haproxy/3.0/root/usr/lib');

function setByImage(variable: string): string {
  const dockerfile = readFileSync(env.inRepository('Dockerfile'), 'utf8');
  const value = new RegExp(`^ENV ${variable}=(\\S+)$`, 'm').exec(dockerfile)?.[1];
  if (!value) throw new Error(`The Dockerfile does not set ${variable}.`);
  return value;
}

/** Has a Holdfast process allocate memory as it does in the image. */
export function asInImage(): Pick<env.ProcessOptions, 'env'> {
  const allocator = setByImage('LD_PRELOAD');
  const path = readdirSync(IMAGE_LIBRARIES, { recursive: true, encoding: 'utf8' }).find((file) =>
    file.endsWith(`/${allocator}`),
  );
  if (!path) throw new Error(`${IMAGE_LIBRARIES} has no ${allocator}. Run: make tools`);
  return {
    env: { LD_PRELOAD: join(IMAGE_LIBRARIES, path), MALLOC_CONF: setByImage('MALLOC_CONF') },
  };
}
