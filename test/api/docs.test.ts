import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

test.each(['gateway', 'codes', 'orders', 'audit', 'reports'])(
  'the examples of docs/%s.md run in order, and answer as they say',
  async (page) => {
    const examples = [...readFileSync(`docs/${page}.md`, 'utf8').matchAll(/```graphql\n([\s\S]*?)```/g)];
    expect(examples.length).toBeGreaterThan(1);
    const later = page === 'gateway' ? await tollbook.admin.key('GATEWAY') : tollbook.admin;
    let orderId;
    for (const [index, [, example]] of examples.entries()) {
      const payloads = Object.values(
        await (index === 0 ? tollbook.admin : later).query(example.replace('<order id>', orderId)),
      );
      expect(payloads.map(({ refusal }) => refusal).filter(Boolean)).toEqual([]);
      const promised = /^# (.*)$/m.exec(example)?.[1];
      if (promised) expect(payloads).toMatchObject([JSON.parse(promised)]);
      orderId ??= payloads[0].order?.id;
    }
  },
);
