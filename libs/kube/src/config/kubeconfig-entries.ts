import * as z from 'zod';
import { isProxyUrl, PROXY_FORM } from './proxy.ts';

// Each message completes "<field> must be …", and none quotes the value, which may be a secret.
const text = z.string('text');
const texts = z.array(text, 'a list');
const pemData = text.refine(
  (data) => data === '' || Buffer.from(data, 'base64').includes('-----BEGIN '),
  'PEM in base64, as "kubectl config view --raw" prints it',
);
/** YAML 1.1's spellings, which kubectl reads. */
const onOrOff = z.stringbool({
  truthy: ['true', 'yes', 'y', 'on'],
  falsy: ['false', 'no', 'n', 'off'],
  error: 'true or false',
});
const fields = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> =>
  z.object(shape, 'a mapping');

export const clusterEntry = fields({
  server: z.url({ protocol: /^https?$/, error: 'a URL: write it as https://host:port' }),
  'certificate-authority': text.optional(),
  'certificate-authority-data': pemData.optional(),
  'insecure-skip-tls-verify': onOrOff.optional(),
  'tls-server-name': text.optional(),
  'proxy-url': text.refine((url) => url === '' || isProxyUrl(url), PROXY_FORM).optional(),
});

export const userEntry = fields({
  token: text
    .trim()
    .regex(/^[ -~]*$/, 'one line of ASCII')
    .optional(),
  tokenFile: text.optional(),
  'client-certificate': text.optional(),
  'client-certificate-data': pemData.optional(),
  'client-key': text.optional(),
  'client-key-data': pemData.optional(),
  username: text.optional(),
  password: text.optional(),
  as: text.optional(),
  'as-groups': texts.optional(),
  exec: fields({
    command: z.string('the program to run'),
    args: texts.optional(),
    env: z.array(fields({ name: text, value: text.default('') }), 'a list').optional(),
    apiVersion: text.optional(),
    installHint: text.optional(),
    provideClusterInfo: onOrOff.optional(),
  }).optional(),
  'auth-provider': fields({
    name: z.literal('oidc', 'oidc: for any other provider, use its exec plugin'),
    config: fields({ 'id-token': text.optional() }).optional(),
  }).optional(),
});

/** The `cluster` of a kubeconfig, with absolute paths. */
export type ClusterEntry = z.output<typeof clusterEntry>;

/** The `user` of a kubeconfig, with absolute paths. */
export type UserEntry = z.output<typeof userEntry>;
