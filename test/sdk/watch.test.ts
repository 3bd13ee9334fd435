import { Window } from 'happy-dom';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Tollbook } from '../../src/sdk/index.js';
import { useBalance } from '../../src/sdk/react.js';
import { org } from '../support/client.js';
import { cuttableLine } from '../support/sdk.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

function watching(sdk, scope = {}, method = 'watchBalance') {
  const events = [];
  const stop = sdk[method](scope, {
    onChange: ({ available }) => events.push(available),
    onDisconnect: () => events.push('lost'),
    onError: ({ code }) => events.push(code),
  });
  onTestFinished(stop);
  return { events, stop, sees: (...expected) => expect.poll(() => events).toEqual(expected) };
}

test('follows a balance through a lost connection, and leaves nothing open when stopped', async () => {
  const { admin } = tollbook;
  const line = await cuttableLine(admin.base);
  await admin.credit('ada', '10');
  const { sees, stop } = watching(new Tollbook({ url: line.url, token: admin.secret }), { userId: 'ada' });
  await sees('10');
  await admin.charge('ada', '1');
  await sees('10', '9');
  line.open = false;
  line.cut();
  await admin.charge('ada', '2');
  await new Promise((resolve) => setTimeout(resolve, 400));
  line.open = true;
  await sees('10', '9', 'lost', '7');
  stop();
  await expect.poll(line.connections).toBe(0);
});

test('notices a connection that has gone silent', async () => {
  const { admin } = tollbook;
  const line = await cuttableLine(admin.base);
  await admin.credit('ada', '10');
  const { sees, events } = watching(new Tollbook({ url: line.url, token: admin.secret, attemptMs: 1000 }), {
    userId: 'ada',
  });
  await sees('10');
  line.freeze();
  await admin.charge('ada', '1');
  await expect.poll(() => events, { timeout: 20_000 }).toEqual(['10', 'lost', '9']);
});

test('fetches a new token when the old lapses, and keeps trying while that fails', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '10');
  const fresh = async () => (await admin.user('ada', { ttlSeconds: 60 })).secret;
  const token = vi.fn(fresh).mockImplementationOnce(fresh).mockRejectedValueOnce(new Error('Offline'));
  const { sees } = watching(new Tollbook({ url: admin.base, token }));
  await sees('10');
  tollbook.pass(61);
  await sees('10', 'lost', '10');
  expect(token).toHaveBeenCalledTimes(3);
});

test('starts again where a token never comes', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '10');
  const token = vi.fn(() => admin.secret).mockReturnValueOnce(new Promise(() => {}));
  await watching(new Tollbook({ url: admin.base, token, attemptMs: 500 }), { userId: 'ada' }).sees(
    'lost',
    '10',
  );
});

test('ends for good at a refusal', async () => {
  const { admin } = tollbook;
  await watching(new Tollbook({ url: admin.base, token: 'wrong' }), { userId: 'ada' }).sees(
    'UNAUTHENTICATED',
  );
  await watching(new Tollbook({ url: admin.base, token: (await admin.user('ada')).secret }), {
    userId: 'bob',
  }).sees('FORBIDDEN');
});

test('follows an organization', async () => {
  const { admin } = tollbook;
  await admin.organization('acme');
  const { sees } = watching(
    new Tollbook({ url: admin.base, token: admin.secret }),
    { organizationId: 'acme' },
    'watchOrganization',
  );
  await sees('0');
  await admin.credit(org('acme'), '4');
  await sees('0', '4');
});

test(`the React hook shows a live balance, never another user's, and lets go when unmounted`, async () => {
  const { admin } = tollbook;
  const window = new Window();
  vi.stubGlobal('window', window)
    .stubGlobal('document', window.document)
    .stubGlobal('navigator', window.navigator);
  onTestFinished(() => void vi.unstubAllGlobals());
  const [{ createElement, StrictMode }, { createRoot }] = [
    await import('react'),
    await import('react-dom/client'),
  ];
  const line = await cuttableLine(admin.base);
  const sdk = new Tollbook({ url: line.url, token: admin.secret });
  await admin.credit('ada', '10');
  await admin.credit('bob', '3');

  const shown = new Set();
  function Balance({ userId }) {
    const { quota, live } = useBalance(sdk, { userId });
    const text = `${userId} ${quota?.available} ${live}`;
    shown.add(text);
    return text;
  }
  const root = createRoot(window.document.body);
  const show = (userId) => root.render(createElement(StrictMode, null, createElement(Balance, { userId })));
  const sees = (text) => expect.poll(() => window.document.body.textContent).toBe(text);
  show('ada');
  await sees('ada 10 true');
  await admin.charge('ada', '1');
  await sees('ada 9 true');
  line.open = false;
  line.cut();
  await sees('ada 9 false');
  line.open = true;
  show('bob');
  await sees('bob 3 true');
  expect([...shown].filter((text) => text.startsWith('bob'))).toEqual(['bob undefined false', 'bob 3 true']);
  root.unmount();
  await expect.poll(line.connections).toBe(0);
});
