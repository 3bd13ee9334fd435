import type { CodegenConfig } from '@graphql-codegen/cli';

const config: CodegenConfig = {
  schema: 'schema/admin.graphql',
  documents: 'schema/operations/*.graphql',
  generates: {
    'src/sdk/generated.ts': {
      plugins: ['typescript-operations', 'typed-document-node'],
      config: {
        useTypeImports: true,
        strictScalars: true,
        scalars: {
          Decimal: { input: 'string | number', output: 'string' },
          DateTime: 'string',
          JSON: 'unknown',
        },
      },
    },
  },
};

export default config;
