import { type SettleInput, Tollbook } from '../src/sdk/index.js';
import type { Server } from './server.js';
import type { Workload } from './workload.js';

const IN_FLIGHT = 512;

export interface SdkMode {
  name: string;
  call(tollbook: Tollbook, input: SettleInput): Promise<unknown>;
}

export const SDK_MODES: SdkMode[] = [
  { name: 'sdk.settle', call: (tollbook, input) => tollbook.settle(input) },
  {
    name: 'sdk.guard',
    call: (tollbook, { taskId, userId, lines }) =>
      tollbook.guard({ taskId: String(taskId), userId, lines }, () => ({ result: null, lines: lines ?? [] })),
  },
];

/** Tasks a second, each billed by one plain call. Throws on any failure. */
export async function measureSdk(
  server: Server,
  key: string,
  workload: Workload,
  mode: SdkMode,
  seconds: number,
): Promise<number> {
  const tollbook = new Tollbook({ url: server.url, token: key });
  const start = performance.now();
  let done = 0;
  const caller = async (): Promise<void> => {
    for (; performance.now() - start < 1000 * seconds; done++)
      await mode.call(tollbook, workload.next() as SettleInput);
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, caller));
  return (1000 * done) / (performance.now() - start);
}
