import type { NodeDefinition } from '@rowline/core';
import { z } from 'zod';
import { configSchema, credentialSchema, fileSchema, jobContextSchema, nodeSchema } from '../src/dag/schema';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const VARIABLE: JsonSchema = { type: 'string', pattern: '\\$\\{' };
/** A single word is more often a misspelled command than a package, so an editor should mark it. */
const MODULE: JsonSchema = {
  type: 'string',
  pattern: '[./@-]',
  description: 'The path of a module, or the name of a package.',
};
const AS_TYPED: JsonSchema = { not: { anyOf: [{ type: 'object' }, { type: 'array' }] } };

export function toJsonSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return rest;
}

export function propertiesOf(schema: JsonSchema): [string, JsonSchema][] {
  return Object.entries(schema.properties ?? {}) as [string, JsonSchema][];
}

/** The JSON Schema of a whole DAG file, for editors. */
export function dagJsonSchema(definitions: readonly NodeDefinition[]): JsonSchema {
  const credential = toJsonSchema(credentialSchema);
  const jobContext = withProperties(asWritten(toJsonSchema(jobContextSchema)), {
    otherProperties: {
      anyOf: [
        { type: 'null' },
        {
          type: 'object',
          // Other properties are allowed beside credentials, so these only offer completion.
          additionalProperties: {
            anyOf: [withProperties(credential, { username: AS_TYPED, password: AS_TYPED }), {}],
          },
        },
      ],
    },
    metricTags: { anyOf: [{ type: 'null' }, { type: 'object', additionalProperties: AS_TYPED }] },
  });
  const node = withProperties(asWritten(toJsonSchema(nodeSchema)), {
    commandName: {
      anyOf: [
        ...definitions.map(({ command, description }) => ({ const: command, description })),
        MODULE,
        VARIABLE,
      ],
    },
  });
  const configs = definitions.map((definition) => ({
    if: { required: ['commandName'], properties: { commandName: { const: definition.command } } },
    // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
    then: { properties: { config: orNull(asWritten(toJsonSchema(configSchema(definition)))) } },
  }));
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Rowline DAG file',
    ...withProperties(toJsonSchema(fileSchema), {
      jobContext: orNull(jobContext),
      dag: { minItems: 1, items: { ...node, allOf: configs } },
    }),
    patternProperties: { '^x-': {} },
  };
}

/** In a file, any value may be a variable, and an optional one may be left empty. */
function asWritten(schema: JsonSchema): JsonSchema {
  if (!schema.properties) return schema;
  const properties = propertiesOf(schema).map(([name, { description, default: fallback, ...type }]) => {
    const empty = schema.required?.includes(name) ? [] : [{ type: 'null' }];
    const isFreeText = type.type === 'string' && !type.enum && !type.pattern;
    const choices = [asWritten(type), ...(isFreeText ? [] : [VARIABLE]), ...empty];
    return [
      name,
      { description, default: fallback, ...(choices.length > 1 ? { anyOf: choices } : choices[0]) },
    ];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

function orNull(schema: JsonSchema): JsonSchema {
  return { anyOf: [schema, { type: 'null' }] };
}

function withProperties(schema: JsonSchema, changes: Record<string, JsonSchema>): JsonSchema {
  const properties = propertiesOf(schema).map(([name, property]) => [
    name,
    { ...property, ...changes[name] },
  ]);
  return { ...schema, properties: Object.fromEntries(properties) };
}
