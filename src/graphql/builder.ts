import SchemaBuilder from '@pothos/core';
import prismaPlugin from '@pothos/plugin-prisma';
import subGraphPlugin from '@pothos/plugin-sub-graph';
import type { Amount } from '../core/amount.js';
import type GeneratedTypes from '../db/generated/pothos.js';
import { getDatamodel } from '../db/generated/pothos.js';
import type { Rows } from '../db/rows.js';
import { accessPlugin } from './access-plugin.js';
import type { Context } from './context.js';

export type Endpoint = 'public' | 'admin';

type AsRow<Relation> = Relation extends { Name: keyof Rows; Shape: infer Shape }
  ? Omit<Relation, 'Shape'> & {
      Shape: Shape extends unknown[]
        ? Rows[Relation['Name']][]
        : Shape extends null
          ? null
          : Rows[Relation['Name']];
    }
  : Relation;

/** The plugin's types, with our rows for Prisma's, as the tenant's client returns them. */
type PrismaTypes = {
  [Model in keyof Rows]: Omit<GeneratedTypes[Model], 'Shape' | 'Relations'> & {
    Shape: Rows[Model];
    Relations: {
      [Name in keyof GeneratedTypes[Model]['Relations']]: AsRow<GeneratedTypes[Model]['Relations'][Name]>;
    };
  };
};

interface Types {
  Context: Context;
  PrismaTypes: PrismaTypes;
  SubGraphs: Endpoint;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    Decimal: { Input: Amount; Output: Amount };
    DateTime: { Input: Date; Output: Date };
    JSON: { Input: unknown; Output: unknown };
  };
}

export type BuilderTypes = PothosSchemaTypes.ExtendDefaultTypes<Types>;
export type Inputs = PothosSchemaTypes.InputFieldBuilder<BuilderTypes, 'InputObject'>;
export type Args = PothosSchemaTypes.QueryFieldBuilder<BuilderTypes, object>['arg'];

export const builder = new SchemaBuilder<Types>({
  // The first plugin wraps the others, so a rule is asked before anything is read.
  plugins: [accessPlugin, prismaPlugin, subGraphPlugin],
  defaultFieldNullability: false,
  prisma: { client: (context) => context.load.db as never, dmmf: getDatamodel() },
  subGraphs: { defaultForTypes: ['public', 'admin'], fieldsInheritFromTypes: true },
});

builder.queryType({ description: 'Reads. None of them changes anything.' });
builder.mutationType({ description: 'Writes. Each answers only after its commit is on disk.' });
builder.subscriptionType({ description: 'Live balances, over graphql-ws or server-sent events.' });
