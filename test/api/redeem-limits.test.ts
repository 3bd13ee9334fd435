import { describe, expect, test } from 'vitest';
import { mutationText } from '../support/client.js';
import { openSocket } from '../support/sockets.js';
import { useTollbook } from '../support/tollbook.js';

const code = ({ refusal }) => refusal?.code ?? 'GRANTED';
const tally = (results) =>
  Object.fromEntries(
    [...new Set(results.map(code))].map((name) => [
      name,
      results.filter((result) => code(result) === name).length,
    ]),
  );
const times = (count, call) => Promise.all(Array.from({ length: count }, (_, n) => call(n)));

/** The address that a user token's attempt is recorded under. */
async function addressSeen(tollbook, forwardedFor) {
  const ada = await tollbook.admin.user('ada');
  await ada.post(
    { query: mutationText('redeem'), variables: { input: { code: 'guess' } } },
    { 'x-forwarded-for': forwardedFor },
  );
  return (await tollbook.admin.query('{ redemptions(first: 1) { nodes { clientIp } } }')).redemptions.nodes[0]
    .clientIp;
}

describe('with no trusted proxy', () => {
  const tollbook = useTollbook({ jobs: false });

  test('a user gets ten failures in any ten minutes, however they are packed', async () => {
    const { admin } = tollbook;
    const [mine, good] = await admin.codes({ count: 2 });
    const ada = await admin.user('ada');
    await ada.redeem(mine.code);
    await times(4, (n) => ada.redeem(`early${n}`));
    tollbook.pass(300);
    const aliases = Array.from(
      { length: 20 },
      (_, n) => `a${n}: redeem(input: { code: "alias${n}" }) { refusal { code } }`,
    );
    const socket = openSocket(ada);
    const [packed, parallel, overSocket] = await Promise.all([
      ada.query(`mutation { ${aliases.join(' ')} }`),
      times(20, (n) => admin.redeem(`parallel${n}`, 'ada')),
      times(20, (n) => socket.request(mutationText('redeem'), { input: { code: `socket${n}` } })),
    ]);
    expect(
      tally([...Object.values(packed), ...parallel, ...overSocket.map(({ data }) => data.redeem)]),
    ).toEqual({ CODE_NOT_REDEEMABLE: 6, RATE_LIMITED: 54 });

    // A right guess must look no different, but a retry still gets its answer.
    expect((await ada.redeem(good.code)).refusal).toMatchObject({
      code: 'RATE_LIMITED',
      message: expect.stringMatching(/in (29\d|300) seconds/),
    });
    expect((await ada.redeem(mine.code)).replayed).toBe(true);
    tollbook.pass(301);
    expect(tally(await times(9, (n) => ada.redeem(`late${n}`)))).toEqual({
      CODE_NOT_REDEEMABLE: 4,
      RATE_LIMITED: 5,
    });
  });

  test.each([
    [() => '192.0.2.1', '::ffff:192.0.2.1', '192.0.2.2'],
    [(n) => `2001:db8:0:1::${n + 1}`, '2001:DB8:0:1:ffff::1', '2001:db8:0:2::1'],
  ])('an address gets 30 guesses over all of its users', async (from, same, other) => {
    const { admin } = tollbook;
    const [good] = await admin.codes();
    expect(
      tally(await times(40, (n) => admin.redeem(`guess${n}`, `user${n}`, { clientIp: from(n) }))),
    ).toEqual({
      CODE_NOT_REDEEMABLE: 30,
      RATE_LIMITED: 10,
    });
    expect(code(await admin.redeem(good.code, 'ada', { clientIp: same }))).toBe('RATE_LIMITED');
    expect(code(await admin.redeem(good.code, 'ada', { clientIp: other }))).toBe('GRANTED');
    expect((await admin.redeem(good.code, 'ada', { clientIp: 'nonsense' })).refusal).toMatchObject({
      code: 'INVALID_INPUT',
      field: 'clientIp',
    });
  });

  test('neither one guesser nor a rush on a used-up code locks out their neighbours', async () => {
    const { admin } = tollbook;
    const [gone, good] = await admin.codes({ count: 2 });
    const campus = { clientIp: '192.0.2.1' };
    await times(200, (n) => admin.redeem(`guess${n}`, 'mallory', campus));
    expect(tally(await times(400, (n) => admin.redeem(gone.code, `student${n}`, campus)))).toEqual({
      GRANTED: 1,
      CODE_NOT_REDEEMABLE: 399,
    });
    await times(5, (n) => admin.redeem(`typo${n}`, 'ada', campus));
    expect(code(await admin.redeem(good.code, 'ada', campus))).toBe('GRANTED');
  });

  test('a tenant under attack tightens the limits, and still serves a user who mistypes once', async () => {
    const { admin } = tollbook;
    const [good] = await admin.codes();
    await times(300, (n) => admin.redeem(`guess${n}`, `bot${n % 30}`, { clientIp: `192.0.2.${n % 30}` }));
    expect(tally(await times(9, () => admin.redeem('guess', 'bot30')))).toEqual({
      CODE_NOT_REDEEMABLE: 2,
      RATE_LIMITED: 7,
    });
    expect(
      tally(await times(9, (n) => admin.redeem(`more${n}`, `fresh${n}`, { clientIp: '198.51.100.1' }))),
    ).toEqual({ CODE_NOT_REDEEMABLE: 5, RATE_LIMITED: 4 });
    await admin.redeem('typo', 'ada');
    expect(code(await admin.redeem(good.code, 'ada'))).toBe('GRANTED');
    const other = await tollbook.root.newTenant();
    expect(tally(await times(9, () => other.redeem('guess', 'bot0')))).toEqual({ CODE_NOT_REDEEMABLE: 9 });
  });

  test('any number of new accounts get 500 guesses between them, and older users still redeem', async () => {
    const { admin } = tollbook;
    const [good] = await admin.codes();
    await admin.do('saveUser', { id: 'ada' });
    tollbook.pass(86_400);
    expect(tally(await times(520, (n) => admin.redeem(`guess${n}`, `bot${n}`)))).toEqual({
      CODE_NOT_REDEEMABLE: 500,
      RATE_LIMITED: 20,
    });
    expect(code(await admin.redeem(good.code, 'ada'))).toBe('GRANTED');
  });

  test('a code that exists counts against an address like one that does not', async () => {
    const { admin } = tollbook;
    const [early] = await admin.codes({ startsAt: tollbook.in(86_400) });
    const from = { clientIp: '192.0.2.1' };
    await times(29, (n) => admin.redeem(`guess${n}`, `user${n}`, from));
    await admin.redeem(early.code, 'probe', from);
    expect(code(await admin.redeem('junk', 'probe', from))).toBe('RATE_LIMITED');
  });

  test('a forwarded address is not believed', async () => {
    expect(await addressSeen(tollbook, '203.0.113.9')).toBe('127.0.0.1');
  });
});

describe('behind trusted proxies', () => {
  const tollbook = useTollbook({
    jobs: false,
    env: () => ({ TOLLBOOK_TRUSTED_PROXIES: '127.0.0.1, 10.0.0.0/8' }),
  });

  test.each([
    ['203.0.113.9', '203.0.113.9'],
    ['198.51.100.1, 203.0.113.9, 10.1.2.3', '203.0.113.9'],
    ['203.0.113.9:5555', '203.0.113.9'],
    ['[2001:db8::1]:5555', '2001:db8::1'],
    ['nonsense', null],
  ])('X-Forwarded-For: %s is the client %s', async (header, address) => {
    expect(await addressSeen(tollbook, header)).toBe(address);
  });
});
