import * as z from 'zod';

const NAME = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

export const nameSchema = z.string().regex(new RegExp(`^${NAME}$`));
export const namespacedNameSchema = z.string().regex(new RegExp(`^${NAME}/${NAME}$`));
