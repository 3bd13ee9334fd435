import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as secrets from '../../src/features/access/secrets.js';
import { mutationText } from '../support/client.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook();

const TERMS = { idempotencyKey: 'k', expiresAt: '2999-01-01T00:00:00Z', amount: '10', validityDays: 30 };

describe('making codes', () => {
  test('generated codes are distinct, 90 bits long and evenly drawn from characters that look unlike', async () => {
    const codes = (await tollbook.admin.codes({ count: 3000 })).map(({ code }) => code);
    expect(new Set(codes).size).toBe(3000);
    expect(
      codes.filter((code) => !/^([^-]{5}-){3}[^-]{5}$/.test(code) || /[0O1IL5S2Z8BUG]/.test(code)),
    ).toEqual([]);
    const counts = new Map();
    for (const character of codes.join('').replaceAll('-', ''))
      counts.set(character, (counts.get(character) ?? 0) + 1);
    expect(20 * Math.log2(counts.size)).toBeGreaterThan(90);
    // Seven standard deviations.
    for (const count of counts.values()) expect(Math.abs(count - 60_000 / counts.size)).toBeLessThan(350);
  });

  test('a retry gets the same codes for ten minutes; then the seed is erased and it gets none', async () => {
    const { admin } = tollbook;
    const first = await admin.do('createRedeemCodes', { ...TERMS, count: 3 });
    expect(await admin.do('createRedeemCodes', { ...TERMS, count: 3, amount: '10.0' })).toEqual({
      ...first,
      replayed: true,
    });
    for (const change of [{ count: 4 }, { amount: '11' }, { maxUses: 2 }, { campaign: 'c' }]) {
      expect((await admin.refusal('createRedeemCodes', { ...TERMS, count: 3, ...change })).code).toBe(
        'IDEMPOTENCY_CONFLICT',
      );
    }
    tollbook.pass(601);
    expect(await admin.do('createRedeemCodes', { ...TERMS, count: 3 })).toEqual({
      ...first,
      codes: null,
      replayed: true,
    });
    await expect.poll(() => tollbook.sql('SELECT id FROM code_batches WHERE seed IS NOT NULL')).toEqual([]);
    expect((await admin.query('{ redeemCodes { nodes { id } } }')).redeemCodes.nodes).toHaveLength(3);
  });

  test('a seed whose codes collide is replaced', async () => {
    const { admin } = tollbook;
    const seeds = vi.spyOn(secrets, 'randomSecret').mockReturnValueOnce('same').mockReturnValueOnce('same');
    onTestFinished(() => seeds.mockRestore());
    const codes = [...(await admin.codes({ count: 2 })), ...(await admin.codes({ count: 2 }))];
    expect([seeds.mock.calls.length, new Set(codes.map(({ code }) => code)).size]).toEqual([3, 4]);
  });

  test('own codes are added all or none, and a retry gets them at any time', async () => {
    const { admin } = tollbook;
    const own = { ...TERMS, codes: ['Spring-2030', '新年快乐'] };
    const first = await admin.do('createRedeemCodes', own);
    expect(first.codes.map(({ code, redeemCode }) => [code, redeemCode.maskedCode])).toEqual([
      ['Spring-2030', '********'],
      ['新年快乐', '********'],
    ]);
    tollbook.pass(601);
    expect(await admin.do('createRedeemCodes', own)).toEqual({ ...first, replayed: true });
    const refusalOf = (codes) =>
      admin.refusal('createRedeemCodes', { ...TERMS, idempotencyKey: 'other', codes });
    expect(await refusalOf(['fresh', 'SPRING 2030'])).toMatchObject({
      code: 'ALREADY_EXISTS',
      field: 'codes.1',
    });
    expect((await refusalOf(['first', 'fresh', 'FRESH'])).message).toMatch(/^codes.2 repeats codes.1/);
    expect(await refusalOf(['a-b-c'])).toMatchObject({ code: 'INVALID_INPUT', field: 'codes.0' });
    expect((await admin.redeem('fresh', 'ada')).refusal.code).toBe('CODE_NOT_REDEEMABLE');
  });

  test.each([
    ['count', { count: 100_001 }],
    ['count', { count: 1, codes: ['ABCD'] }],
    ['codes', { codes: [] }],
    ['amount', { amount: undefined }],
    ['amount', { packageKey: 'hidden' }],
    ['validityDays', { validityDays: undefined }],
    ['validityDays', { neverExpires: true }],
    ['packageKey', { packageKey: 'hidden', amount: undefined, validityDays: undefined }],
    ['unit', { unit: 'tokens' }],
    ['expiresAt', { expiresAt: '2020-01-01T00:00:00Z' }],
    ['maxUses', { maxUses: 0 }],
    ['organizationIds', { organizationIds: ['typo'] }],
  ])('a bad %s is refused', async (field, change) => {
    await tollbook.admin.do('createPackage', {
      key: 'hidden',
      name: 'n',
      paidAmount: 1,
      purchaseEnabled: false,
    });
    expect((await tollbook.admin.refusal('createRedeemCodes', { ...TERMS, ...change })).field).toBe(field);
  });
});

test('no plain code reaches the database, the log, the admin log or an error', async () => {
  const { admin } = tollbook;
  const [generated] = await admin.codes();
  const own = 'PRIVATECODE77';
  await admin.codes({ codes: [own], idempotencyKey: own });
  const answers = [
    await admin.redeem(generated.code, 'ada', { idempotencyKey: generated.code }),
    await admin.redeem(generated.code, 'bob'),
    await admin.redeem(`${own}X`, 'bob'),
    await admin.try('createRedeemCodes', { ...TERMS, codes: [own] }),
    await admin.raw(mutationText('redeem'), { input: { code: own, typo: 1 } }),
    await admin.raw(mutationText('createRedeemCodes'), { input: { codes: [own] } }),
    await admin.raw(`mutation { redeem(input: { code: ${own} }) { replayed } }`),
    await admin.query('{ adminLog { nodes { input } } redeemCodes { nodes { maskedCode } } }'),
  ];
  const everything = JSON.stringify([answers, tollbook.logs]) + (await tollbook.dump());
  for (const secret of [own, generated.code.slice(0, 11), generated.code.replaceAll('-', '').slice(0, 10)])
    expect(everything).not.toContain(secret);
  expect(everything).toContain(`****${generated.code.slice(-4)}`);
});

describe('managing codes', () => {
  test('an admin finds a code by its text, but not through a URL, nor in another tenant', async () => {
    const { admin } = tollbook;
    const [{ id }] = await admin.codes({ codes: ['HELLO-WORLD'] });
    const query = '{ findRedeemCode(code: "hello world") { id } }';
    expect(await admin.query(query)).toEqual({ findRedeemCode: { id } });
    const viaUrl = await fetch(`${admin.url}?${new URLSearchParams({ query })}`, {
      headers: { authorization: `Bearer ${admin.secret}` },
    });
    expect((await viaUrl.json()).errors[0].message).toMatch(/needs POST/);
    const other = await tollbook.root.newTenant();
    expect(await other.query(query)).toEqual({ findRedeemCode: null });
    expect((await other.redeem('HELLO-WORLD', 'ada')).refusal.code).toBe('CODE_NOT_REDEEMABLE');
    expect(await other.codes({ codes: ['HELLO-WORLD'] })).toHaveLength(1);
  });

  test('a campaign is switched as a whole, and each code keeps its own switch', async () => {
    const { admin } = tollbook;
    const [a, b] = await admin.codes({ campaign: 'spring', count: 2 });
    const [outside] = await admin.codes({ campaign: 'autumn' });
    const [c] = await admin.codes({ campaign: 'spring' });
    const statuses = async () =>
      (await Promise.all([a, b, c, outside].map(({ id }) => admin.code(id))))
        .map(({ status }) => status)
        .join(' ');
    await admin.do('updateRedeemCode', { id: a.id, disabled: true });
    expect((await admin.do('updateCampaign', { campaign: 'spring', disabled: true })).codeCount).toBe(3);
    expect(await statuses()).toBe('DISABLED DISABLED DISABLED ACTIVE');
    await admin.do('updateCampaign', { campaign: 'spring', disabled: false });
    expect(await statuses()).toBe('DISABLED ACTIVE ACTIVE ACTIVE');
    const listed = async (filter) =>
      (await admin.query(`{ redeemCodes(filter: { ${filter} }) { nodes { id } } }`)).redeemCodes.nodes.map(
        ({ id }) => id,
      );
    expect(await listed('campaign: "spring"')).toEqual([c.id, b.id, a.id]);
    await admin.do('updateCampaign', { campaign: 'spring', deleted: true });
    expect(await listed('')).toEqual([outside.id]);
    await admin.do('updateCampaign', { campaign: 'spring', deleted: false, expiresAt: tollbook.in(-1) });
    expect(await statuses()).toBe('DISABLED EXPIRED EXPIRED ACTIVE');
    expect((await admin.refusal('updateCampaign', { campaign: 'typo' })).code).toBe('NOT_FOUND');
  });

  test('the status filter agrees with the status of each code', async () => {
    const { admin } = tollbook;
    const [ACTIVE, USED_UP, DISABLED, DELETED] = await admin.codes({ count: 4 });
    const [[PENDING], [EXPIRED]] = [
      await admin.codes({ startsAt: tollbook.in(DAY) }),
      await admin.codes({ expiresAt: tollbook.in(60) }),
    ];
    await admin.redeem(USED_UP.code, 'ada');
    await admin.many(
      'updateRedeemCodes',
      [
        { id: DISABLED.id, disabled: true },
        { id: DELETED.id, deleted: true },
      ],
      '__typename',
    );
    tollbook.pass(61);
    for (const [status, { id }] of Object.entries({ ACTIVE, USED_UP, DISABLED, DELETED, PENDING, EXPIRED })) {
      expect(
        (await admin.query(`{ redeemCodes(filter: { status: [${status}] }) { nodes { id status } } }`))
          .redeemCodes.nodes,
      ).toEqual([{ id, status }]);
    }
  });
});
