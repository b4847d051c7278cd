import * as env from '../../src/index.ts';
import { card, open, world } from './fixture.ts';

export function describeScreens() {
  test('the overview has problems, managers, fleets, upgrades and kinds', async () => {
    const { stack } = world;
    await stack.api.patchStatus('UpgradePlan/weekend', { latestVersion: '9.9.9', progress: '1/2' });
    const { shows } = await open('');
    await shows(/Ingress default\/\w+ error/, card('Problems'));
    await shows(/leader · \d\S+ .*standby · \d/, card('Managers'));
    await shows(/ingress\/holdfast \d rules \S+ in sync · lag 0 ms · \d+\.\d+/, card('Fleets'));
    await shows(/weekend to 9.9.9 .*1 of 2 fleets done/, card('Upgrades'));
    await shows(/(\d+) of \1 synced .*HTTPRoute/, card('Kinds'));
  });

  test('a problem has its object, field and fix, and goes once it is mended', async () => {
    const { stack, view } = world;
    const ingress = env.ingress(
      'late',
      { host: 'late.test', service: 'web' },
      { tls: { 'late.test': 'late' } },
    );
    await stack.api.apply(ingress);
    const { shows } = await open('problems?q=default/late');
    await shows(/Ingress default\/late .* spec.tls\[0\].secretName Fix Create it/);
    await stack.api.apply(env.tlsSecret('late', env.makeCertificate('late.test')));
    await shows('No problem matches');
    await stack.api.delete(ingress);
    await env.eventually(async () =>
      expect(JSON.stringify(await view.json('routes'))).not.toMatch('late.test'),
    );
  });

  test('the theme follows the system until one is chosen, and that is remembered', async () => {
    const { page, shows } = await open('problems');
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    await shows('Fix');
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await page.keyboard.press('t');
    await page.reload();
    expect(await background()).toBe(light);
  });

  test('the migration report has a verdict for each annotation', async () => {
    const { page, shows } = await open('migration');
    await shows(/Ingress default\/admin .*auth-secret/);
    await page.getByRole('button', { name: 'Would be closed' }).click();
    await shows(
      /^Ingress default\/hostile Would be closed .*closed server-snippet/,
      card('Ingresses'),
    );
  });
}
