import autocannon from 'autocannon';
import { isClean, type Server } from './server.js';
import type { Workload } from './workload.js';

const PAYLOAD = '{ task { id amount } replayed refusal { code } }';

export interface Mode {
  name: string;
  connections: number;
  settlementsARequest: number;
  body(workload: Workload): { query: string; variables: object };
}

export const MODES: Mode[] = [
  {
    name: 'settle',
    connections: 64,
    settlementsARequest: 1,
    body: (workload) => ({
      query: `mutation ($input: SettleInput!) { settle(input: $input) ${PAYLOAD} }`,
      variables: { input: workload.next() },
    }),
  },
  {
    name: 'settleMany',
    connections: 8,
    settlementsARequest: 100,
    body: (workload) => ({
      query: `mutation ($inputs: [SettleInput!]!) { settleMany(inputs: $inputs) ${PAYLOAD} }`,
      variables: { inputs: Array.from({ length: 100 }, () => workload.next()) },
    }),
  },
];

interface Slot {
  body?: ReturnType<Mode['body']>;
}

/** Settlements a second that were acknowledged in time. Throws on any error, refusal or replay. */
export async function measure(
  server: Server,
  key: string,
  workload: Workload,
  mode: Mode,
  seconds: number,
): Promise<number> {
  const unanswered = new Set<ReturnType<Mode['body']>>();
  let answered = 0;
  let failure: string | undefined;

  const start = performance.now();
  const result = await autocannon({
    url: `${server.url}/graphql`,
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    connections: mode.connections,
    duration: seconds,
    requests: [
      {
        setupRequest(request, slot: Slot) {
          slot.body = mode.body(workload);
          unanswered.add(slot.body);
          request.body = JSON.stringify(slot.body);
          return request;
        },
        onResponse(_status, answer, slot: Slot) {
          if (!isClean(answer) || answer.includes('"replayed":true')) failure ??= answer.slice(0, 500);
          if (slot.body && unanswered.delete(slot.body)) answered++;
        },
      },
    ],
  });
  const elapsedSeconds = (performance.now() - start) / 1000;
  if (failure || result.errors > 0 || result.non2xx > 0)
    throw new Error(`A settlement failed: ${failure ?? 'no answer'}`);

  // The run cuts its last requests off. Sending them again, as a gateway would, makes the totals exact.
  for (const { query, variables } of unanswered) await server.admin(query, variables);
  return (answered * mode.settlementsARequest) / elapsedSeconds;
}
