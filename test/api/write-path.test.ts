import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Overloaded } from '../../src/ledger/errors.js';
import { mutationText, org } from '../support/client.js';
import { SERVER_URL, withClient } from '../support/databases.js';
import { useTollbook } from '../support/tollbook.js';

/** Lets the user "capped" take at most 3 from organizations in one go. */
const memberCap = {
  caps(_books, { userId }) {
    const cap = userId === 'u:capped' ? { value: 3_000_000_000n } : undefined;
    return (source) => (source.accountId.startsWith('o:') ? cap : undefined);
  },
};

const tollbook = useTollbook({ jobs: false, policies: [memberCap] });

const item = (taskId, userId = 'ada') => ({ taskId, userId, lines: [{ amount: '1' }], allowDebt: true });
const SETTLE_MANY = 'mutation ($inputs: [SettleInput!]!) { settleMany(inputs: $inputs) { replayed } }';

function spyOnTransactions() {
  const spy = vi.spyOn(tollbook.app.database, 'transaction');
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('a batch commits as one group, and its answer needs no read', async () => {
  const transactions = spyOnTransactions();
  const reads = vi.spyOn(tollbook.app.database.prisma.task, 'findMany');
  const results = await tollbook.admin.many(
    'settleMany',
    Array.from({ length: 500 }, (_, n) => item(`t${n}`, `u${n % 7}`)),
    'task { id amount debt }',
  );
  expect(results[499].task).toEqual({ id: 't499', amount: '1', debt: '1' });
  expect([transactions.mock.calls.length, reads.mock.calls.length]).toEqual([1, 0]);
});

test('a group that finds late that it lacks rows keeps none of its early writes', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '1000');
  await admin.organization('acme', ['bob']);
  await admin.credit(org('acme'), '1');
  const results = await admin.many('settleMany', [
    ...Array.from({ length: 250 }, (_, n) => item(`t${n}`)),
    item('last', 'bob'),
  ]);
  expect(results.filter(({ replayed }) => replayed)).toEqual([]);
  expect([await admin.balance('ada'), await admin.balance(org('acme'))]).toEqual(['750', '0']);
});

test('commands of one group see each other, whatever their kinds', async () => {
  const { admin } = tollbook;
  const { ledger } = tollbook.app.services;
  await admin.organization('acme');
  // Holds the commands back until all have arrived, so that they form one group.
  const waiting = [];
  const submit = vi
    .spyOn(ledger, 'submit')
    .mockImplementation(
      (tenantId, command) => new Promise((resolve) => waiting.push({ tenantId, command, resolve })),
    );
  const answers = [];
  for (const call of [
    () => admin.credit(org('acme'), '10', { idempotencyKey: 'k' }),
    () => admin.credit(org('acme'), '10', { idempotencyKey: 'k' }),
    () => admin.do('addMember', { organizationId: 'acme', userId: 'ada' }),
    () => admin.reserve('t', 'ada', '4'),
    () => admin.settle('t', 'ada', '6'),
    () => admin.refund('t', '1'),
    () => admin.do('removeMember', { organizationId: 'acme', userId: 'ada' }),
    () => admin.settle('u', 'ada', '1'),
  ]) {
    answers.push(call());
    await expect.poll(() => waiting.length).toBe(answers.length);
  }
  submit.mockRestore();
  for (const [index, answer] of ledger
    .submitAll(
      waiting[0].tenantId,
      waiting.map(({ command }) => command),
    )
    .entries())
    waiting[index].resolve(answer);

  const results = await Promise.all(answers);
  expect(results[1]).toEqual({ ...results[0], replayed: true });
  expect(results.map(({ refusal }) => refusal?.code).filter(Boolean)).toEqual(['INSUFFICIENT_FUNDS']);
  expect(await admin.balance(org('acme'))).toBe('5');
});

test('a command that the database rejects fails alone, and its data stays out of the log', async () => {
  const { admin } = tollbook;
  await tollbook.sql(`ALTER TABLE tasks ADD CONSTRAINT poison CHECK (key <> 'PRIVATE-poison')`);
  onTestFinished(() => tollbook.sql('ALTER TABLE tasks DROP CONSTRAINT poison'));
  const inputs = ['a', 'b', 'PRIVATE-poison', 'c', 'd'].map((id) => item(id));
  expect(await admin.error(SETTLE_MANY, { inputs })).toEqual({
    code: 'INTERNAL',
    message: expect.stringMatching(/same key/),
  });
  expect(await admin.balance('ada')).toBe('-4');
  const logged = tollbook.takeErrors();
  expect(logged).toMatchObject([{ err: { code: '23514' } }]);
  expect(JSON.stringify(logged)).not.toContain('PRIVATE');
});

test('a failed commit is never reported as success', async () => {
  const { admin } = tollbook;
  await tollbook.sql(
    `CREATE CONSTRAINT TRIGGER late AFTER INSERT ON tasks INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse_change()`,
  );
  onTestFinished(() => tollbook.sql('DROP TRIGGER late ON tasks'));
  expect((await admin.error(mutationText('settle'), { input: item('t') })).code).toBe('INTERNAL');
  expect(tollbook.takeErrors()).toHaveLength(1);
  expect(await admin.task('t')).toBeNull();
});

test('a full queue answers OVERLOADED, and then nothing ran', async () => {
  const { admin } = tollbook;
  const other = await tollbook.root.newTenant();
  const { database, services } = tollbook.app;
  const { tenantId } = await services.authenticator.authenticate(`Bearer ${admin.secret}`);
  await admin.credit('ada', '1');
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  const transaction = database.transaction;
  spyOnTransactions().mockImplementation((...args) => gate.then(() => transaction(...args)));
  const filler = services.ledger.submitAll(tenantId, Array(9999).fill({ guess() {}, decide() {} }));

  const response = await admin.post({ query: SETTLE_MANY, variables: { inputs: [item('a'), item('b')] } });
  expect([response.status, response.headers.get('retry-after')]).toEqual([503, '1']);
  expect((await response.json()).errors[0].extensions).toEqual({ code: 'OVERLOADED' });
  const neighbour = other.charge('ada', '1');
  open();
  await Promise.all(filler);
  expect([await admin.balance('ada'), (await neighbour).refusal]).toEqual(['1', null]);
});

test('OVERLOADED is never said of a request whose earlier field ran', async () => {
  const { ledger } = tollbook.app.services;
  const submit = ledger.submit.bind(ledger);
  vi.spyOn(ledger, 'submit').mockImplementationOnce(submit).mockRejectedValueOnce(new Overloaded('Full.'));
  const charge = (key) =>
    `${key}: charge(input: { userId: "ada", amount: 1, idempotencyKey: "${key}" }) { replayed }`;
  expect((await tollbook.admin.error(`mutation { ${charge('a')} ${charge('b')} }`)).code).toBe('INTERNAL');
  expect(tollbook.takeErrors()).toHaveLength(1);
});

test(`a policy's cap holds in quota, precheck, reserve and settle alike`, async () => {
  const { admin } = tollbook;
  await admin.organization('acme', ['capped']);
  await admin.grant(org('acme'), '2');
  await admin.credit(org('acme'), '100');
  await admin.credit('capped', '10');
  expect((await admin.quota('capped')).available).toBe('13');
  expect((await admin.precheck('capped', { amount: '14' })).refusal.shortfall).toBe('1');
  expect((await admin.reserve('t', 'capped', '14')).refusal.shortfall).toBe('1');
  expect((await admin.settle('t', 'capped', '5')).task.payments.map(({ amount }) => amount)).toEqual([
    '2',
    '1',
    '2',
  ]);
});

describe('the database itself', () => {
  test.each([
    'UPDATE entries SET note = 1',
    'DELETE FROM entries',
    'TRUNCATE entries',
    'DELETE FROM refunds',
    'DELETE FROM receipts',
    'UPDATE admin_actions SET reason = 1',
    'DELETE FROM sources',
    'UPDATE sources SET id = 1',
    'DELETE FROM tasks',
    'UPDATE tasks SET tenant_id = 1',
  ])('refuses %s', async (statement) => {
    await expect(tollbook.sql(statement)).rejects.toThrow(/keep their history/);
  });

  test('refuses a negative entitlement', async () => {
    await tollbook.admin.grant('ada', '1');
    await expect(
      tollbook.sql(`UPDATE sources SET paid = -1 WHERE kind = 'ENTITLEMENT'`),
    ).rejects.toMatchObject({ code: '23514' });
  });
});

describe.runIf(SERVER_URL)('on a server', () => {
  test('an account that someone else keeps locked stalls neither its neighbours nor later commands', async () => {
    const { admin } = tollbook;
    await admin.credit('stuck', '10');
    await withClient(tollbook.env.DATABASE_URL, async (other) => {
      await other.query(`BEGIN; SELECT FROM accounts WHERE id = 'u:stuck' FOR UPDATE`);
      expect((await admin.error(SETTLE_MANY, { inputs: [item('a', 'stuck'), item('b')] })).code).toBe(
        'INTERNAL',
      );
      expect(await admin.balance('ada')).toBe('-1');
      const transactions = spyOnTransactions();
      expect((await admin.error(mutationText('settle'), { input: item('a', 'stuck') })).code).toBe(
        'OVERLOADED',
      );
      expect(transactions).not.toHaveBeenCalled();
    });
    expect(tollbook.takeErrors()).toHaveLength(1);
    await expect
      .poll(
        async () =>
          (await admin.raw(mutationText('settle'), { input: item('a', 'stuck') })).data?.settle.replayed,
      )
      .toBe(false);
  });

  test(`a key that someone else is inserting blocks only its own command`, async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await withClient(tollbook.env.DATABASE_URL, async (other) => {
      await other.query(`BEGIN; INSERT INTO accounts
        SELECT (json_populate_record(a, '{"id": "u:new"}')).* FROM (SELECT a FROM accounts a ORDER BY tenant_id DESC LIMIT 1) last`);
      expect(
        (await admin.error(SETTLE_MANY, { inputs: [item('a'), item('b', 'new'), item('c')] })).code,
      ).toBe('INTERNAL');
    });
    expect(tollbook.takeErrors()).toHaveLength(1);
    expect(await admin.balance('ada')).toBe('8');
  });

  test('a settlement and a precheck go through while every reading connection is blocked', async () => {
    const gateway = await tollbook.admin.key('GATEWAY');
    await withClient(tollbook.env.DATABASE_URL, async (other) => {
      await other.query('SELECT pg_advisory_lock(1)');
      const blocked = Array.from({ length: 12 }, () =>
        tollbook.sql('SELECT pg_advisory_xact_lock_shared(1)'),
      );
      expect((await gateway.do('settle', item('t'), 'replayed')).replayed).toBe(false);
      expect((await gateway.precheck('ada')).allowed).toBe(false);
      await other.query('SELECT pg_advisory_unlock(1)');
      await Promise.all(blocked);
    });
  });

  test('after a connection is lost inside a group, the answer is INTERNAL and a retry works', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await withClient(tollbook.env.DATABASE_URL, async (other) => {
      await other.query(`BEGIN; SELECT FROM accounts WHERE id = 'u:ada' FOR UPDATE`);
      const answer = admin.error(mutationText('settle'), { input: item('t') });
      const cutWaiter = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
      await expect.poll(() => tollbook.sql(cutWaiter)).toHaveLength(1);
      expect((await answer).code).toBe('INTERNAL');
    });
    expect(tollbook.takeErrors()).toHaveLength(1);
    expect((await admin.do('settle', item('t'))).replayed).toBe(false);
  });
});
