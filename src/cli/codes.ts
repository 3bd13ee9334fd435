import { randomUUID } from 'node:crypto';
import { LIMITS } from '../core/limits.js';
import { SetupError } from '../db/setup-error.js';
import { type CodeColumn, readCodes } from './codes-csv.js';
import { readText } from './csv-table.js';
import { CreateRedeemCodesDocument, type CreateRedeemCodesInput } from './generated.js';
import { asOperator } from './operator.js';
import { requestParts } from './request-parts.js';

type Terms = Omit<CreateRedeemCodesInput, 'idempotencyKey' | 'count' | 'codes'> & { tenant?: string };

/** The options are the input's fields, in the command line's spelling. */
const withFlags = (message: string): string =>
  message.replace(/\b[a-z]+(?:[A-Z][a-z]+)+\b/g, (field) =>
    field === 'redeemEnabled' ? field : `--${field.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
  );

/** Prints the codes as CSV on standard output, which is the only copy of them. */
export async function generateCodes({ tenant, ...terms }: Terms & { count?: number }): Promise<void> {
  const { createRedeemCodes: made } = await asOperator(
    tenant ?? null,
    ({ request }) =>
      request(CreateRedeemCodesDocument, {
        input: { ...terms, idempotencyKey: randomUUID() },
        withCodes: true,
      }),
    { mayCreate: true },
  );
  if (made.refusal) throw new SetupError(withFlags(made.refusal.message));
  console.log(['code', ...(made.codes ?? []).map(({ code }) => code)].join('\n'));
  console.error(
    `Made ${made.codes?.length} codes in batch ${made.batch?.id}. They are shown only this once.`,
  );
}

/** Running it again with the same file and terms adds only what is missing. */
export async function importCodes(
  file: string,
  { tenant, column, header, ...terms }: Terms & CodeColumn,
): Promise<void> {
  const codes = readCodes(await readText(file), { column, header });
  let added = 0;
  let known = 0;
  await asOperator(
    tenant ?? null,
    async ({ request, secrets }) => {
      for (const part of requestParts(codes, ({ code }) => code, LIMITS.codesABatch)) {
        const input = { ...terms, codes: part.map(({ code }) => code) };
        const idempotencyKey = secrets.digest('import', JSON.stringify(Object.entries(input).sort()));
        const { createRedeemCodes: made } = await request(CreateRedeemCodesDocument, {
          input: { ...input, idempotencyKey },
          withCodes: false,
        });
        if (made.refusal) {
          const problem = withFlags(made.refusal.message).replace(
            /codes\.(\d+)/g,
            (_, index) => `The code on line ${part[Number(index)]?.line}`,
          );
          const done = added + known;
          throw new SetupError(
            `${problem} ${done === 0 ? 'Nothing was imported.' : `Only the ${done} codes before line ${part[0]?.line} are imported.`}`,
          );
        }
        if (made.replayed) known += part.length;
        else added += part.length;
      }
    },
    { mayCreate: true },
  );
  console.log(`Imported ${added} codes.${known > 0 ? ` An earlier run had imported ${known}.` : ''}`);
}
