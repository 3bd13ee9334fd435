import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { UnsettledError } from '../../src/sdk/index.js';
import { errorAnswer, failureOf, loseAnswer, sdkFor } from '../support/sdk.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook();
beforeEach(async () => void (await tollbook.admin.credit('ada', '10')));

let logged;
beforeEach(() => {
  logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  return () => logged.mockRestore();
});

const TASK = { taskId: 't', userId: 'ada', lines: [{ amount: '5' }] };
const gateway = async (options?) => sdkFor(await tollbook.admin.key('GATEWAY'), options).sdk;
const costing = (amount, result = 'done') => ({ result, lines: [{ amount }] });

async function books() {
  const { status, amount } = await tollbook.admin.task('t');
  return [status, amount, (await tollbook.admin.wallet('ada')).frozen].join(' ');
}

/** Settling fails until `mend` is called. */
async function brokenGateway(options = {}) {
  let broken = true;
  const through = (send, { name }) => (broken && name === 'SettleMany' ? errorAnswer('INTERNAL') : send());
  return {
    sdk: await gateway({ through, deadlineMs: 1000, attemptMs: 1000, ...options }),
    mend: () => (broken = false),
  };
}

test('holds the estimate while the work runs, and settles the real cost, into debt if need be', async () => {
  const result = await (await gateway()).guard({ ...TASK, requestedModel: 'big' }, async ({ taskId }) => {
    expect([taskId, await books()]).toEqual(['t', 'RESERVED 0 5']);
    return { ...costing('12'), provider: 'local', allowDebt: false };
  });
  expect([result, await books()]).toEqual(['done', 'SETTLED 12 0']);
  expect(await tollbook.admin.task('t', 'debt provider requestedModel')).toEqual({
    debt: '2',
    provider: 'local',
    requestedModel: 'big',
  });
});

test('starts no work that is refused, and releases work that throws', async () => {
  const sdk = await gateway();
  const work = vi.fn(() => Promise.reject(new RangeError('The provider is down')));
  expect((await failureOf(sdk.guard({ ...TASK, lines: [{ amount: '11' }] }, work))).shortfall).toBe('1');
  expect(work).not.toHaveBeenCalled();
  expect(await failureOf(sdk.guard(TASK, work))).toBeInstanceOf(RangeError);
  expect(await books()).toBe('RELEASED 0 0');
  expect(await sdk.guard({ ...TASK, attempt: 2 }, () => costing('1'))).toBe('done');
});

test('renews the hold for as long as the work takes, and no longer', async () => {
  const { sdk, requests } = sdkFor(tollbook.admin);
  await sdk.guard({ ...TASK, ttlSeconds: 2 }, async () => {
    await sleep(4000);
    expect(await books()).toBe('RESERVED 0 5');
    return costing('1');
  });
  const made = requests.length;
  await sleep(1000);
  expect(requests).toHaveLength(made);
});

test('runs a task once, although its own retry of reserve is a replay too', async () => {
  const sdk = await gateway({ through: (send, { number }) => (number === 1 ? loseAnswer(send) : send()) });
  const again = () => failureOf(sdk.guard(TASK, () => costing('1')));
  const during = await sdk.guard(TASK, async () => costing('1', await again()));
  expect([during.code, (await again()).code, await books()]).toEqual([
    'ALREADY_EXISTS',
    'TASK_CLOSED',
    'SETTLED 1 0',
  ]);
});

test(`never releases a hold that may be another run's`, async () => {
  const unsure = await gateway({
    through: (send, { number }) => (number === 1 ? errorAnswer('INTERNAL') : send()),
  });
  await (await gateway()).guard(TASK, async () =>
    costing('1', await failureOf(unsure.guard(TASK, () => Promise.reject(new Error('Failed'))))),
  );
  expect(await books()).toBe('SETTLED 1 0');
});

test('frees a hold that it made but never heard of', async () => {
  const sdk = await gateway({
    through: (send, { name }) => (name === 'ReserveMany' ? loseAnswer(send) : send()),
    deadlineMs: 1000,
  });
  const { name, input } = await failureOf(sdk.guard({ ...TASK, taskId: undefined }, () => costing('1')));
  expect(name).toBe('OutcomeUnknownError');
  await expect.poll(async () => (await tollbook.admin.task(input.taskId)).status).toBe('RELEASED');
});

describe('when settling fails', () => {
  test.each(['The answer', undefined, { result: 1 }])(
    'for lack of a cost in %j, that is kept, and so is the hold',
    async (outcome) => {
      const error = await failureOf((await gateway()).guard(TASK, () => outcome));
      expect([error.name, error.result, error.settlement, await books()]).toEqual([
        'UnsettledError',
        outcome,
        null,
        'RESERVED 0 5',
      ]);
    },
  );

  test('the result and the exact settlement are thrown, and the hold stays', async () => {
    const { sdk, mend } = await brokenGateway();
    const error = await failureOf(sdk.guard(TASK, () => ({ ...costing('3'), usage: { tokens: 7 } })));
    expect(error).toBeInstanceOf(UnsettledError);
    expect([error.result, await books()]).toEqual(['done', 'RESERVED 0 5']);
    expect(error.settlement).toEqual({
      taskId: 't',
      userId: 'ada',
      allowDebt: true,
      lines: [{ amount: '3' }],
      usage: { tokens: 7 },
    });
    mend();
    await sdk.settle(error.settlement);
    expect(await books()).toBe('SETTLED 3 0');
  });

  test('the same goes for a cost that is refused', async () => {
    const error = await failureOf((await gateway()).guard(TASK, () => costing(0.1 + 0.2)));
    expect([error.result, error.cause.code, await books()]).toEqual([
      'done',
      'BAD_USER_INPUT',
      'RESERVED 0 5',
    ]);
  });

  test('onUnsettled takes the settlement and the result is returned, unless that fails too', async () => {
    const onUnsettled = vi
      .fn()
      .mockResolvedValueOnce(undefined)
      .mockRejectedValue(new Error('The queue is down'));
    const { sdk } = await brokenGateway({ onUnsettled });
    expect(await sdk.guard(TASK, () => costing('3'))).toBe('done');
    expect(onUnsettled.mock.calls[0][0].settlement.taskId).toBe('t');
    expect((await failureOf(sdk.guard({ ...TASK, taskId: 'u' }, () => costing('3')))).settlement.taskId).toBe(
      'u',
    );
  });
});

describe.each(['an async iterable', 'a ReadableStream'])('a stream from %s', (kind) => {
  /** Each word costs 1. "hang" never comes, and "fail" fails. */
  function streaming(...words) {
    const state = { produced: 0, costs: 0, signal: undefined };
    async function* generate() {
      for (const word of words) {
        if (word === 'hang') await new Promise(() => {});
        if (word === 'fail') throw new RangeError('The provider broke off');
        state.produced++;
        yield word;
      }
    }
    const work = ({ signal }) => {
      state.signal = signal;
      const cost = () => ({ lines: [{ amount: state.produced + state.costs++ }] });
      return { stream: kind === 'a ReadableStream' ? ReadableStream.from(generate()) : generate(), cost };
    };
    return { work, state };
  }

  async function readAll(stream, words = []) {
    for await (const word of stream) words.push(word);
    return words;
  }

  test('is settled before its reader sees the end', async () => {
    const { work, state } = streaming('a', 'b', 'c');
    expect(
      await readAll(
        await (await gateway())
          .guard({ ...TASK, idleSeconds: Infinity }, work)
          .then((stream) => sleep(20, stream)),
      ),
    ).toEqual(['a', 'b', 'c']);
    expect([await books(), state.signal.aborted]).toEqual(['SETTLED 3 0', false]);
  });

  test('that is left early is charged for what it produced', async () => {
    const { work, state } = streaming('a', 'b', 'c', 'd');
    for await (const word of await (await gateway()).guard(TASK, work)) if (word === 'b') break;
    expect([await books(), state.signal.aborted, state.costs]).toEqual(['SETTLED 2 0', true, 1]);
  });

  test('that is cancelled while its provider hangs is charged at once', async () => {
    const reader = (await (await gateway()).guard(TASK, streaming('a', 'hang').work)).getReader();
    await reader.read();
    const pending = reader.read();
    await sleep(10);
    await reader.cancel();
    expect([(await pending).done, await books()]).toEqual([true, 'SETTLED 1 0']);
  });

  test('that is just dropped is charged once it has been idle', async () => {
    const reader = (
      await (await gateway()).guard({ ...TASK, idleSeconds: 0.2 }, streaming('a', 'b').work)
    ).getReader();
    await reader.read();
    await expect.poll(books).toBe('SETTLED 1 0');
    await expect(reader.closed).rejects.toThrow('not read in time');
  });

  test(`ends with the task's signal`, async () => {
    const request = new AbortController();
    const reader = (
      await (await gateway()).guard({ ...TASK, signal: request.signal }, streaming('a', 'hang').work)
    ).getReader();
    await reader.read();
    const pending = reader.read();
    request.abort(new RangeError('The client left'));
    expect([(await failureOf(pending)).message, await books()]).toEqual(['The client left', 'SETTLED 1 0']);
  });

  test.each([
    [['a', 'b', 'fail'], 'SETTLED 2 0'],
    [['fail'], 'RELEASED 0 0'],
  ])('that fails as %j is %s', async (words, expected) => {
    const error = await failureOf(readAll(await (await gateway()).guard(TASK, streaming(...words).work)));
    expect([error.name, await books()]).toEqual(['RangeError', expected]);
  });

  test(`that can't be settled delivers every chunk, and then the settlement`, async () => {
    const { sdk } = await brokenGateway();
    const words = [];
    const error = await failureOf(readAll(await sdk.guard(TASK, streaming('a', 'b').work), words));
    expect([words, error.settlement.lines, await books()]).toEqual([
      ['a', 'b'],
      [{ amount: 2 }],
      'RESERVED 0 5',
    ]);
    expect(logged).toHaveBeenCalledOnce();
  });

  test(`that is abandoned and can't be settled is logged`, async () => {
    const { sdk } = await brokenGateway();
    await failureOf((await sdk.guard(TASK, streaming('a').work)).cancel());
    expect(logged.mock.calls).toEqual([[expect.stringContaining('"taskId":"t"')]]);
  });
});
