import { chromium } from 'playwright-core';
import * as env from '../../src/index.ts';

export const SCREENS = ['overview', 'problems', 'routes', 'explain', 'migration'];

export async function launchBrowser() {
  const browser = await chromium.launch({
    executablePath: '/usr/bin/chromium',
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  env.onCleanUp(() => browser.close());
  return browser;
}

/** Runs `holdfast ui`, and resolves once it listens. */
export async function startView(...args: string[]) {
  const port = await env.freePort();
  const command = [
    env.inRepository('dist/holdfast.js'),
    'ui',
    `--port=${port}`,
    '--poll-interval=250ms',
  ];
  const child = new env.Child('ui', [process.execPath, ...command, ...args]);
  const url = `http://127.0.0.1:${port}`;
  await env.eventually(() => {
    if (!child.running) throw new env.Hopeless(`It has ended.${child.tail()}`);
    return child.lines.some((line) => line.includes(url));
  });
  const get = (path: string, extras = {}) =>
    env.request({ port, host: `127.0.0.1:${port}`, path, ...extras });
  const json = async (path: string) => JSON.parse((await get(`/api/${path}`)).body);
  return { child, port, url, get, json };
}

/** A tab, which records its script errors and every address that it asks for. */
export async function openTab(browser, url: string) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  env.onCleanUp(() => page.close());
  const [errors, requests]: string[][] = [[], []];
  page.on('pageerror', (error) => errors!.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) errors!.push(message.text());
  });
  page.on('request', (request) => requests!.push(request.url()));
  await page.goto(url);

  /** Waits until the text of the page, or of a part of it, matches. White space counts as one space. */
  const shows = (expected: string | RegExp, part = 'body') =>
    env.eventually(async () => {
      const text = await page.locator(part).first().innerText();
      expect(text.replace(/\s+/g, ' ')).toMatch(expected);
    });
  return { page, shows, errors: errors!, requests: requests! };
}
