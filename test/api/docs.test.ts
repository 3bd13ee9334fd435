import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

test('the examples of docs/gateway.md run in order, and answer as they say', async () => {
  const examples = [...readFileSync('docs/gateway.md', 'utf8').matchAll(/```graphql\n([\s\S]*?)```/g)];
  expect(examples.length).toBeGreaterThan(3);
  const gateway = await tollbook.admin.key('GATEWAY');
  for (const [index, [, example]] of examples.entries()) {
    const payloads = Object.values(await (index === 0 ? tollbook.admin : gateway).query(example));
    expect(payloads.map(({ refusal }) => refusal).filter(Boolean)).toEqual([]);
    const promised = /^# (.*)$/m.exec(example)?.[1];
    if (promised) expect(payloads).toEqual([JSON.parse(promised)]);
  }
});
