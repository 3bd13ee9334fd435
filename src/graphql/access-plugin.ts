// Pothos's scope-auth plugin allows by default and caches its answers for a whole subscription.
// This one refuses to build a field that has no rule, and asks the rule afresh each time.
import SchemaBuilder, {
  BasePlugin,
  type FieldNullability,
  type InputFieldMap,
  type PothosOutputFieldConfig,
  type SchemaTypes,
  type TypeParam,
} from '@pothos/core';
import type { GraphQLFieldResolver } from 'graphql';
import type { Context } from './context.js';
import { forbidden } from './errors.js';
import type { Rule } from './rules.js';

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      access: AccessPlugin<Types>;
    }
    interface ObjectTypeOptions<Types extends SchemaTypes, Shape> {
      /** The rule for its fields that have none of their own. */
      allow?: Rule<Shape>;
    }
    interface FieldOptions<
      Types extends SchemaTypes,
      ParentShape,
      Type extends TypeParam<Types>,
      Nullable extends FieldNullability<Type>,
      Args extends InputFieldMap,
      ResolveShape,
      ResolveReturnShape,
    > {
      allow?: Rule<ParentShape>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types['Context'], object>;

class AccessPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override onOutputFieldConfig(field: PothosOutputFieldConfig<Types>): PothosOutputFieldConfig<Types> {
    return { ...field, extensions: { ...field.extensions, allow: this.#ruleOf(field) } };
  }

  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    return guard(resolve, this.#ruleOf(field));
  }

  override wrapSubscribe(
    subscribe: Resolver<Types> | undefined,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver<Types> | undefined {
    return subscribe && guard(subscribe, this.#ruleOf(field));
  }

  #ruleOf(field: PothosOutputFieldConfig<Types>): Rule {
    const type = this.buildCache.getTypeConfig(field.parentType);
    const rule = field.pothosOptions.allow ?? (type.pothosOptions as { allow?: Rule }).allow;
    if (!rule) throw new Error(`${field.parentType}.${field.name} has no access rule.`);
    return rule as Rule;
  }
}

function guard<Types extends SchemaTypes>(
  resolve: Resolver<Types>,
  { permits, denial }: Rule,
): Resolver<Types> {
  if (!permits) return resolve;
  return (parent, args, context, info) => {
    if (permits(context as Context, parent)) return resolve(parent, args, context, info);
    if (denial) throw forbidden(denial);
    return null;
  };
}

SchemaBuilder.registerPlugin('access', AccessPlugin);

export const accessPlugin = 'access';
