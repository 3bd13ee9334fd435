import fc from 'fast-check';

export const SEEDED = { seed: 20_270_102, numRuns: 2000 };

// A few billionths bring rounding out; whole credits make funds and costs meet.
export const someAmount = fc.oneof(
  fc.bigInt(1n, 12n),
  fc.bigInt(1n, 12n).map((n) => n * 10n ** 9n),
  fc.bigInt(1n, 10n ** 10n),
);

const resourceType = fc.constantFrom(null, 'text', 'image', 'video');

const line = fc
  .record({
    resourceType,
    amount: fc.oneof({ weight: 9, arbitrary: someAmount }, fc.constant(0n)),
    quantity: someAmount,
    unit: fc.constantFrom(null, 'token', 'image'),
  })
  .map((given) => ({ ...given, quantity: given.unit && given.quantity, label: null }));

export const someWork = fc.record({
  currency: fc.constant('credit'),
  model: fc.constantFrom(null, 'small', 'large'),
  lines: fc.array(line, { minLength: 1, maxLength: 5 }),
});

const pack = fc.record({
  kind: fc.constant('ENTITLEMENT'),
  step: fc.constantFrom(0, 2),
  unit: fc.constantFrom('credit', 'credit', 'token', 'image', 'usd'),
  resourceType,
  models: fc.constantFrom([], [], ['small']),
});

const wallet = fc
  .constantFrom(1, 3)
  .map((step) => ({ kind: 'WALLET', step, unit: 'credit', resourceType: null, models: [] }));

/** Funds in the funding order, with ids from `firstId`. */
export const someFunds = (firstId = 1) =>
  fc.array(fc.tuple(fc.oneof(pack, pack, wallet), someAmount), { maxLength: 7 }).map((drawn) =>
    drawn
      .map(([{ step, ...terms }, available], index) => ({
        step,
        available,
        source: { ...terms, id: BigInt(firstId + index) },
      }))
      .sort((a, b) => a.step - b.step),
  );
