import { describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { SERVER_URL } from '../support/databases.js';
import { DAY, HOUR, useTollbook } from '../support/tollbook.js';

// Slices so small that every chain and every table is cut somewhere.
const tollbook = useTollbook({ jobs: false, sliceRows: 2 });

const LINKS = `account { id } wallet { currency } entitlement { id } transaction { sequence } usageRecord { sequence }
  task { id } order { id } redeemCode { id } redemption { id }`;

/** Ada's wallet has five entries: 100 in, 10 and 20 spent, 5 refunded and 7 held. */
async function business() {
  const { admin } = tollbook;
  await admin.do('updateSettings', { creditPrice: '0.1' });
  await admin.credit('ada', '100');
  await admin.settle('first', 'ada', '10');
  await admin.settle('second', 'ada', '20');
  await admin.refund('second', '5');
  await admin.reserve('open', 'ada', '7');
  const pack = await admin.grant('bob', '50', { bonusAmount: '5' });
  await admin.settle('bobs', 'bob', '8');
  const [code] = await admin.codes();
  const { redemption } = await admin.redeem(code.code, 'cy');
  const order = await admin.order({ userId: 'dee', amount: '30' });
  await admin.pay(order);
  await tollbook.rollUp();
  return {
    pack,
    code: code.id,
    redemption: redemption.id,
    redeemed: redemption.entitlement.id,
    order: order.id,
  };
}

/** `OURS` stands for the test's tenant, `WALLET` for Ada's wallet, and `TASK(key)` for a task's number. */
function damage(text) {
  tollbook.damaged = true;
  return tollbook.damage(
    text
      .replaceAll('ADAS', `(SELECT id FROM sources WHERE OURS AND account_id = 'u:ada')`)
      .replace(/TASK\((\w+)\)/g, `(SELECT id FROM tasks WHERE OURS AND key = '$1')`)
      .replaceAll('OURS', `tenant_id = ${tollbook.tenantId}`),
  );
}

/** Adds a copy of an entry of Ada's to the end of her wallet's chain, and moves her balance with it. */
const repeatEntry = (sequence, change, value) => `
  CREATE TEMP TABLE copy ON COMMIT DROP AS SELECT * FROM entries WHERE source_id = ADAS AND sequence = ${sequence};
  UPDATE copy SET sequence = 6, id = id + 1000, paid_before = 68, paid_after = 68 + ${change}, frozen_paid = 7, value = ${value};
  INSERT INTO entries TABLE copy;
  UPDATE sources SET paid = 68 + ${change}, sequence = 6, total_spent = total_spent - ${change} WHERE id = ADAS`;

const ada = { account: { id: 'ada' }, wallet: { currency: 'credit' } };

const DAMAGE = [
  [
    'a wallet that differs from its entries',
    () => `UPDATE sources SET paid = paid + 0.000000001 WHERE id = ADAS`,
    () => ({ kind: 'BALANCE_MISMATCH', expected: '68', actual: '68.000000001', ...ada }),
  ],
  [
    'a wallet whose totals differ',
    () => `UPDATE sources SET total_spent = 1 WHERE id = ADAS`,
    () => ({ kind: 'BALANCE_MISMATCH', expected: '25', actual: '1', ...ada }),
  ],
  [
    'an entitlement that differs from its entries',
    ({ pack }) => `UPDATE sources SET bonus = 3, paid = paid - 3 WHERE id = ${pack}`,
    ({ pack }) => ({
      kind: 'BALANCE_MISMATCH',
      expected: '0',
      actual: '3',
      entitlement: { id: pack },
      wallet: null,
    }),
  ],
  [
    'an entitlement that is out of reach',
    ({ pack }) => `UPDATE sources SET live = false WHERE id = ${pack}`,
    () => ({ kind: 'BALANCE_MISMATCH', expected: 'true', actual: 'false' }),
  ],
  ...[2, 3, 4, 5].map((sequence) => [
    `a chain that is broken at entry ${sequence}`,
    () =>
      `UPDATE entries SET bonus_before = 1, bonus_after = 1 WHERE source_id = ADAS AND sequence = ${sequence}`,
    () => ({ kind: 'BROKEN_CHAIN', expected: '0', actual: '1', transaction: { sequence }, ...ada }),
  ]),
  [
    'an entry that misstates what is frozen',
    () => `UPDATE entries SET frozen_paid = 6 WHERE source_id = ADAS AND sequence = 5`,
    () => ({ kind: 'BROKEN_CHAIN', expected: '7', actual: '6' }),
  ],
  ...[1, 2, 4].map((sequence) => [
    `a gap at entry ${sequence}`,
    () => `DELETE FROM entries WHERE source_id = ADAS AND sequence = ${sequence}`,
    () => ({ kind: 'SEQUENCE_GAP', expected: String(sequence), actual: String(sequence + 1), ...ada }),
  ]),
  [
    'a lost last entry',
    () => `DELETE FROM entries WHERE source_id = ADAS AND sequence = 5`,
    () => ({ kind: 'SEQUENCE_GAP', expected: '5', actual: '4' }),
  ],
  [
    'an entry far beyond the last',
    () => `UPDATE entries SET sequence = 1e15 WHERE source_id = ADAS AND sequence = 5`,
    () => ({ kind: 'SEQUENCE_GAP', expected: '5', actual: '1000000000000000' }),
  ],
  [
    'frozen money that no reservation holds',
    () => `UPDATE reservations SET status = 'RELEASED' WHERE OURS`,
    () => ({ kind: 'FROZEN_MISMATCH', expected: '0', actual: '7', ...ada }),
  ],
  [
    'a reservation of a task that has ended',
    () => `UPDATE tasks SET status = 'RELEASED' WHERE id = TASK(open)`,
    () => ({ kind: 'FROZEN_MISMATCH', task: { id: 'open' } }),
  ],
  [
    'a hold past its deadline',
    () => `UPDATE tasks SET reserved_until = '2020-01-01Z' WHERE id = TASK(open)`,
    () => ({
      kind: 'OVERDUE_HOLD',
      expected: 'released since 2020-01-01T00:00:00.000Z',
      actual: 'open',
      task: { id: 'open' },
    }),
  ],
  [
    `payments that don't sum to the amount`,
    () => `UPDATE tasks SET wallet_amount = 11, lines = '[{"amount":"11"}]' WHERE id = TASK(first)`,
    () => ({ kind: 'PAYMENTS_MISMATCH', expected: '11', actual: '10', task: { id: 'first' } }),
  ],
  [
    `lines that don't sum to the amount`,
    () => `UPDATE tasks SET lines = '[{"amount":"12"}]' WHERE id = TASK(first)`,
    () => ({ kind: 'PAYMENTS_MISMATCH', expected: '12', actual: '10' }),
  ],
  [
    'a simulated task that moved money',
    () => `UPDATE tasks SET simulated = true WHERE id = TASK(first)`,
    () => ({ kind: 'PAYMENTS_MISMATCH', expected: '0', actual: '10' }),
  ],
  [
    'a payment that took more than its value',
    () => repeatEntry(2, -3, 0),
    () => ({ kind: 'PAYMENTS_MISMATCH', expected: '0', actual: '-3', transaction: { sequence: 6 } }),
  ],
  [
    'a task that was charged twice',
    () => repeatEntry(2, -10, 10),
    () => ({ kind: 'CHARGED_TWICE', expected: '10', actual: '20', task: { id: 'first' } }),
  ],
  [
    'a task that was refunded beyond its amount',
    () => repeatEntry(4, 16, -16),
    () => ({ kind: 'OVER_REFUNDED', expected: 'at most 20', actual: '21', task: { id: 'second' } }),
  ],
  [
    'a refund that was paid out twice',
    () => repeatEntry(4, 5, -5),
    () => ({ kind: 'REFUNDS_MISMATCH', expected: '5', actual: '10' }),
  ],
  [
    'a task that forgot its refund',
    () => `UPDATE tasks SET refunded_amount = 0 WHERE id = TASK(second)`,
    () => ({ kind: 'REFUNDS_MISMATCH', expected: '5', actual: '0' }),
  ],
  [
    'an order with a refund that nobody made',
    () => `UPDATE orders SET refunded_amount = 1 WHERE OURS`,
    ({ order }) => ({ kind: 'REFUNDS_MISMATCH', expected: '0', actual: '1', order: { id: order } }),
  ],
  [
    'a code count that differs from its redemptions',
    () => `UPDATE redeem_codes SET current_uses = 0 WHERE OURS`,
    ({ code }) => ({ kind: 'CODE_COUNT_MISMATCH', expected: '1', actual: '0', redeemCode: { id: code } }),
  ],
  [
    'a code that was used beyond its limit',
    () => `UPDATE code_batches SET max_uses = 0 WHERE OURS`,
    () => ({ kind: 'CODE_COUNT_MISMATCH', expected: 'at most 0', actual: '1' }),
  ],
  ...[
    'UPDATE redemptions SET entitlement_id = NULL WHERE OURS',
    'DELETE FROM entries WHERE source_id = PACK',
  ].map((text) => [
    `a redemption with no grant: ${text}`,
    ({ redeemed }) => text.replace('PACK', redeemed),
    ({ redemption }) => ({
      kind: 'MISSING_GRANT',
      expected: '1',
      actual: '0',
      redemption: { id: redemption },
    }),
  ]),
  [
    'a paid order with no grant',
    () => `DELETE FROM entries WHERE OURS AND order_id IS NOT NULL`,
    ({ order }) => ({ kind: 'MISSING_GRANT', expected: '30', actual: '0', order: { id: order } }),
  ],
  [
    'a paid membership that was never added',
    () => `UPDATE orders SET membership_organization_id = 'o:club' WHERE OURS`,
    () => ({ kind: 'MISSING_GRANT', expected: '1', actual: '0' }),
  ],
  [
    'a grant that misstates its price',
    () => `UPDATE entries SET price_paid = 999 WHERE OURS AND order_id IS NOT NULL`,
    () => ({ kind: 'GRANT_MISMATCH', expected: '3', actual: '999' }),
  ],
  [
    'bonus that counts as paid',
    () => `UPDATE entries SET bonus_value = NULL WHERE OURS`,
    () => ({ kind: 'PAYMENTS_MISMATCH', expected: '5', actual: '0' }),
  ],
  [
    'an entry of another owner',
    () => `UPDATE entries SET account_id = 'u:eve' WHERE source_id = ADAS AND sequence = 2`,
    () => ({ kind: 'ORPHAN_ROW', actual: '"u:eve"' }),
  ],
  [
    'a redemption by nobody',
    () => `UPDATE redemptions SET user_id = 'u:eve' WHERE OURS`,
    () => ({ kind: 'ORPHAN_ROW', actual: '"u:eve"' }),
  ],
  [
    'a refund that left no trace',
    () => `UPDATE refunds SET task_key = 'first' WHERE OURS`,
    () => ({ kind: 'REFUNDS_MISMATCH', expected: '5', actual: '0', task: { id: 'first' } }),
  ],
  [
    'a grant for an unpaid order',
    () => `UPDATE orders SET state = 'PENDING' WHERE OURS`,
    () => ({ kind: 'GRANT_MISMATCH', expected: '0', actual: '30' }),
  ],
  [
    'a paid order with no payment',
    () => `DELETE FROM order_payments WHERE OURS`,
    () => ({ kind: 'GRANT_MISMATCH', expected: '3', actual: '0' }),
  ],
  ...[
    ['sources WHERE id = ADAS', 'An entry of source', 'sources'],
    ['tasks WHERE id = TASK(first)', 'An entry of task', 'tasks'],
    ['tasks WHERE id = TASK(open)', 'A reservation of task "open"', 'tasks'],
    ['tasks WHERE id = TASK(second)', 'A refund of task "second"', 'tasks'],
    [`accounts WHERE OURS AND id = 'u:bob'`, 'Source', 'accounts'],
    [`accounts WHERE OURS AND id = 'u:bob'`, 'A task of', 'accounts'],
    ['redeem_codes WHERE OURS', 'Redemption', 'redeem_codes'],
    ['code_batches WHERE OURS', 'A code of batch', 'code_batches'],
    ['orders WHERE OURS', 'Payment', 'orders'],
    ['orders WHERE OURS', 'An entry of order', 'orders'],
  ].map(([rows, orphan, table]) => [
    `an orphan: ${orphan}`,
    () => `DELETE FROM ${rows}`,
    () => ({
      kind: 'ORPHAN_ROW',
      expected: `one of the ${table}`,
      message: expect.stringMatching(`^${orphan}`),
    }),
  ]),
  ...[15, 120, 1440].map((minutes) => [
    `a wrong roll-up over ${minutes} minutes`,
    () => `UPDATE rollups SET charged = charged + 1 WHERE OURS AND minutes = ${minutes}`,
    () => ({ kind: 'ROLLUP_MISMATCH', message: expect.stringContaining(`over ${minutes} minutes`) }),
  ]),
  [
    'a lost roll-up',
    () => `DELETE FROM rollups WHERE OURS`,
    () => ({ kind: 'ROLLUP_MISMATCH', actual: '0' }),
  ],
  [
    'a roll-up of nothing',
    () => `UPDATE rollups SET starts_at = starts_at - interval '240 hours' WHERE OURS`,
    () => ({ kind: 'ROLLUP_MISMATCH', expected: '0' }),
  ],
];

describe('the audit finds', () => {
  test.each(DAMAGE)('%s', async (_, statement, finding) => {
    const ids = await business();
    await damage(statement(ids));
    const { ok, findings } = await tollbook.admin.audit(
      '',
      `ok findings(first: 100) { nodes { kind fault message expected actual ${LINKS} } }`,
    );
    expect(ok).toBe(false);
    expect(findings.nodes).toContainEqual(expect.objectContaining({ fault: true, ...finding(ids) }));
  });

  test('every kind of fault in the tests above', async () => {
    const { __type } = await tollbook.admin.query('{ __type(name: "FindingKind") { enumValues { name } } }');
    const tested = new Set([...DAMAGE.map(([, , finding]) => finding({}).kind), 'DEBT', 'OUT_OF_ORDER']);
    expect(tested).toEqual(new Set(__type.enumValues.map(({ name }) => name)));
  });
});

test('sound books are ok, and each row is counted once', async () => {
  await business();
  expect(
    await tollbook.admin.audit(
      '',
      'ok counts { kind } checked { sources entries tasks codes redemptions orders }',
    ),
  ).toEqual({
    ok: true,
    counts: [],
    checked: { sources: 4, entries: 9, tasks: 4, codes: 1, redemptions: 1, orders: 1 },
  });
});

test('a membership that an admin removed is not missed', async () => {
  const { admin } = tollbook;
  await admin.organization('club');
  await admin.do('createPackage', {
    key: 'p',
    name: 'P',
    paidAmount: '0',
    price: '7',
    organizationId: 'club',
    membershipValidityDays: 30,
  });
  await admin.pay(await admin.order({ userId: 'ada', packageKey: 'p' }));
  await admin.do('removeMember', { organizationId: 'club', userId: 'ada' });
  expect((await admin.audit()).findings.nodes).toEqual([]);
});

test('debt is a notice, listed after faults', async () => {
  const { admin } = tollbook;
  await admin.charge('ada', '4');
  expect(await admin.audit('', 'ok findings { nodes { kind fault message wallet { balance } } }')).toEqual({
    ok: true,
    findings: {
      nodes: [
        {
          kind: 'DEBT',
          fault: false,
          message: 'The credit wallet of user "ada": its balance is -4.',
          wallet: { balance: '-4' },
        },
      ],
    },
  });
  await damage('UPDATE sources SET total_spent = 0 WHERE OURS');
  expect((await admin.audit()).findings.nodes.map(({ kind }) => kind)).toEqual(['BALANCE_MISMATCH', 'DEBT']);
});

test('entries that a clock put out of order are a notice', async () => {
  await tollbook.admin.credit('ada', '1');
  tollbook.pass(-60);
  await tollbook.admin.credit('ada', '1');
  tollbook.pass(60);
  expect(await tollbook.admin.audit()).toMatchObject({
    ok: true,
    findings: { nodes: [{ kind: 'OUT_OF_ORDER', actual: expect.stringMatching(/^5\d/) }] },
  });
});

test('findings come in pages, and a flood of one kind is counted without hiding another', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '1');
  await damage(`
    UPDATE sources SET paid = 2 WHERE OURS;
    INSERT INTO receipts SELECT ${tollbook.tenantId}, 'k' || n, '', 1, 1 FROM generate_series(1, 2100) n`);
  expect((await admin.audit('', 'counts { kind count }')).counts).toEqual([
    { kind: 'BALANCE_MISMATCH', count: 1 },
    { kind: 'ORPHAN_ROW', count: 2100 },
  ]);
  const messages = [];
  for (let page = { pageInfo: { hasNextPage: true } }; page.pageInfo.hasNextPage; ) {
    const text = `query ($after: String) { lastReconciliation {
      findings(kind: ORPHAN_ROW, first: 100, after: $after) { nodes { message } pageInfo { hasNextPage endCursor } } } }`;
    page = (await admin.query(text, { after: page.pageInfo.endCursor })).lastReconciliation.findings;
    messages.push(...page.nodes.map(({ message }) => message));
  }
  expect([messages.length, new Set(messages).size]).toEqual([1000, 1000]);
});

describe('a narrowed audit', () => {
  const isOk = async (args) => (await tollbook.admin.audit(args, 'ok')).ok;

  test(`looks at one account's records`, async () => {
    const { admin } = tollbook;
    await business();
    await admin.organization('acme', ['eve']);
    await admin.credit(org('acme'), '9');
    await admin.settle('eves', 'eve', '1');
    await damage(
      `UPDATE tasks SET lines = '[]' WHERE id = TASK(eves); UPDATE sources SET paid = 1 WHERE id = ADAS; UPDATE redeem_codes SET failed_uses = 1 WHERE OURS`,
    );
    const accounts = [
      'id: "ada"',
      'id: "bob"',
      'id: "cy"',
      'id: "dee"',
      'id: "eve"',
      'type: ORGANIZATION, id: "acme"',
    ];
    expect(await Promise.all(accounts.map((account) => isOk(`account: {${account}}`)))).toEqual([
      false,
      true,
      false,
      true,
      false,
      false,
    ]);
    expect((await admin.error('{ reconciliation(account: {id: "nobody"}) { ok } }')).field).toBe(
      'account.id',
    );
  });

  test('looks at a wallet whose entries of the period are lost', async () => {
    await tollbook.admin.credit('ada', '1');
    await damage('DELETE FROM entries WHERE OURS');
    expect(await isOk(`from: "${tollbook.in(-HOUR)}"`)).toBe(false);
  });

  test('looks at what was begun, settled or refunded in a period', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100');
    const days = [];
    for (const step of [
      () => admin.reserve('slow', 'ada', '5', { ttlSeconds: 7 * DAY }),
      () => admin.charge('bob', '1'),
      () => admin.settle('slow', 'ada', '5'),
      () => admin.refund('slow', '1'),
    ]) {
      tollbook.pass(DAY);
      days.push(`from: "${tollbook.in(-HOUR)}", to: "${tollbook.in(HOUR)}"`);
      await step();
    }
    await damage(`UPDATE tasks SET lines = '[]' WHERE id = TASK(slow)`);
    expect(await Promise.all(days.map(isOk))).toEqual([false, true, false, false]);
    expect((await admin.audit(days[1], 'checked { sources tasks }')).checked).toEqual({
      sources: 1,
      tasks: 1,
    });
    expect(
      (await admin.error(`{ reconciliation(from: "${tollbook.in(1)}", to: "${tollbook.in(0)}") { ok } }`))
        .field,
    ).toBe('to');
  });
});

test(`one tenant's damage is not another's`, async () => {
  await business();
  await damage('UPDATE sources SET paid = paid + 1 WHERE OURS');
  const other = await tollbook.root.newTenant();
  await other.credit('ada', '1');
  expect((await other.audit()).ok).toBe(true);
});

test('the last full audit is kept, and runs again by itself after a day', async () => {
  const { admin } = tollbook;
  const last = async () => (await admin.query('{ lastReconciliation { ok startedAt } }')).lastReconciliation;
  const daily = () => tollbook.runJob('audit');
  await admin.credit('ada', '1');
  await admin.audit('account: {id: "ada"}');
  expect(await last()).toBeNull();
  await daily();
  const first = await last();
  expect(first.ok).toBe(true);

  await damage('UPDATE sources SET paid = 2 WHERE OURS');
  tollbook.pass(23 * HOUR);
  await daily();
  expect(await last()).toEqual(first);
  tollbook.pass(HOUR);
  await daily();
  expect((await last()).ok).toBe(false);
  expect(tollbook.takeErrors()).toMatchObject([{ counts: [{ kind: 'BALANCE_MISMATCH', count: 1 }] }]);
});

test('live traffic raises no false alarm, and is answered while the audit runs', async () => {
  const { admin } = tollbook;
  await admin.organization('acme', ['u0', 'u1', 'u2']);
  await admin.credit(org('acme'), '100000');
  const [{ code }] = await admin.codes({ maxUses: 100_000 });
  let running = true;
  let done = 0;
  const traffic = async (worker) => {
    for (let n = 0; running; n++, done++) {
      const [taskId, userId] = [`${worker}-${n}`, `u${n % 3}`];
      await admin.reserve(taskId, userId, '2');
      await (n % 4 ? admin.settle(taskId, userId, '1') : admin.do('release', { taskId }));
      if (n % 4 === 1) await admin.refund(taskId, '0.5');
      if (n % 4 === 2) await admin.redeem(code, `new-${taskId}`);
      if (n % 8 === 3) await tollbook.rollUp();
    }
  };
  const workers = Array.from({ length: SERVER_URL ? 3 : 1 }, (_, worker) => traffic(worker));
  await expect.poll(() => done).toBeGreaterThan(5);
  const results = [];
  const before = done;
  while (results.length < 3) results.push(await admin.audit());
  const during = done - before;
  running = false;
  await Promise.all(workers);
  expect(results.flatMap(({ findings }) => findings.nodes)).toEqual([]);
  expect(during).toBeGreaterThan(3);
});
