import { z } from 'zod';

/** The options that every SQL connector has. */
export const connectionOptions = {
  jdbcUrl: z
    .string()
    .min(1)
    .describe('JDBC URL of the database. `postgres://` and `mysql://` URLs work too.'),
  credentials: z
    .strictObject({ username: z.string(), password: z.string().optional() })
    .optional()
    .describe('The login. Without it, the URL or the operating system supplies one.'),
  driverClassName: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A Java driver class, which picks its dialect, or a module that exports `dialect`. Found from the URL unless given.',
    ),
};

/** Column names, as a list or separated by commas. */
export const columnList = z
  .union([z.string(), z.array(z.string())])
  .transform((names) => (typeof names === 'string' ? names.split(',').map((name) => name.trim()) : names))
  .refine((names) => names.length > 0 && !names.includes(''), 'must name one or more columns');
