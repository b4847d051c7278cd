import { writeFileSync } from 'node:fs';
import * as env from '../../src/index.ts';
import { fileWith, MARKUP, open, TOKEN, world } from './fixture.ts';
import { SCREENS, startView } from './view.ts';

export function describeFiles() {
  test('it follows edits, keeps the last reading through a broken one, and prints names as text', async () => {
    const { path, write } = fileWith(env.service('web'));
    const files = await startView('-f', path);
    const { page, shows, errors } = await open('', files);
    const empty = [
      'No object has a problem',
      'No problems',
      'No routes',
      'Where does',
      'Nothing to migrate',
    ];
    for (const index of SCREENS.keys()) {
      await page.keyboard.press(String(index + 1));
      await shows(empty[index]!, 'main');
    }

    // An API server would refuse this name, but a file can hold it.
    const named = {
      ...env.ingress('x', { host: 'a.test', service: 'gone' }),
      metadata: { name: MARKUP },
    };
    write(env.service('web'), named);
    await page.keyboard.press('2');
    await shows(new RegExp('Ingress default/<img src=x .*site.yaml:3'));
    expect(await page.locator('main img, main script').count()).toBe(0);

    writeFileSync(path, `kind: Secret\nstringData:\n  token: "${TOKEN}\n broken: [`);
    await shows(/The files cannot be read.*site.yaml:\d.* Ingress default\/<img/);
    expect(JSON.stringify(await files.json('state'))).not.toContain(TOKEN);
    write(env.service('web'), {
      ...env.secret('odd', {}),
      data: { token: [TOKEN], other: `${TOKEN}!` },
    });
    await shows(/Live .*Secret default\/odd/);
    expect(JSON.stringify(await files.json('problems'))).not.toContain(TOKEN);
    expect(errors).toEqual([]);
  });

  test('a missing file or a taken port ends the command with a reason', async () => {
    const { view } = world;
    const missing = await env.runHoldfast(['ui', '-f', '/nonexistent.yaml']);
    const taken = await env.runHoldfast([
      'ui',
      '-f',
      fileWith(env.service('web')).path,
      `--port=${view.port}`,
    ]);
    expect([missing, taken]).toMatchObject([
      { code: 2, output: expect.stringContaining('/nonexistent.yaml') },
      { code: 1, output: expect.stringContaining('--port') },
    ]);
  });
}
