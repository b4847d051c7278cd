import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '../../src/index.ts';

/** Starts Debian's nginx, and gives its port. `serversOn` writes the rest of its `http` block. */
export async function startNginx(serversOn: (port: number) => string): Promise<number> {
  const [port, directory] = [await env.freePort(), env.scratchDirectory('nginx')];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const file = join(directory, 'nginx.conf');
  writeFileSync(
    file,
    `daemon off; master_process off; pid nginx.pid; error_log stderr emerg; events {}
    http {
      ${temporary.join(' ')}
      access_log off; port_in_redirect off; default_type text/html; proxy_redirect off; root ${directory}/empty;
      server_names_hash_max_size 65536;
      map $http_x_request_id $req_id { default $http_x_request_id; "" $request_id; }
      ${serversOn(port)}
    }`,
  );
  const nginx = new env.Child('nginx', ['nginx', '-p', directory, '-e', 'stderr', '-c', file]);
  await env.eventually(() => {
    if (!nginx.running) throw new env.Hopeless(nginx.log);
    return env.request({ port });
  });
  return port;
}
