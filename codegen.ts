import type { CodegenConfig } from '@graphql-codegen/cli';

const typedFrom = (documents: string): CodegenConfig['generates'][string] => ({
  documents,
  plugins: ['typescript-operations', 'typed-document-node'],
  config: {
    documentMode: 'string',
    useTypeImports: true,
    strictScalars: true,
    scalars: {
      Decimal: { input: 'string | number', output: 'string' },
      DateTime: { input: 'string | Date', output: 'string' },
      JSON: 'unknown',
    },
  },
});

const config: CodegenConfig = {
  schema: 'schema/admin.graphql',
  // The one place where the plugins write `any`.
  hooks: {
    beforeOneFileWrite: (_path: string, content: string) =>
      content.replaceAll('Record<string, any>', 'Record<string, unknown>'),
  },
  generates: {
    'src/sdk/generated.ts': typedFrom('schema/operations/*.graphql'),
    'src/cli/generated.ts': typedFrom('schema/operations/cli/*.graphql'),
  },
};

export default config;
