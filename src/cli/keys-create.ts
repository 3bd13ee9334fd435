import { SetupError } from '../db/setup-error.js';
import { CreateAccessKeyDocument, type Role } from './generated.js';
import { asOperator } from './operator.js';

const ROLES: Role[] = ['ADMIN', 'AUDITOR', 'GATEWAY'];

interface Options {
  name: string;
  role: string;
  tenant?: string;
}

/** Prints the secret alone on standard output, so that a script can capture it. */
export async function createKey({ name, role: given, tenant }: Options): Promise<void> {
  const role = ROLES.find((known) => known === given.toUpperCase());
  if (!role) throw new SetupError(`--role must be one of ${ROLES.join(', ')}.`);
  const { createAccessKey } = await asOperator(
    tenant ?? null,
    ({ request }) => request(CreateAccessKeyDocument, { input: { name, role } }),
    { mayCreate: true },
  );
  if (createAccessKey.refusal) throw new SetupError(createAccessKey.refusal.message);
  console.error(`Made the ${role} key ${createAccessKey.accessKey?.id}. Its secret is shown only this once:`);
  console.log(createAccessKey.secret);
}
