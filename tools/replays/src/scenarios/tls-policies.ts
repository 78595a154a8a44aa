import { isDeepStrictEqual } from 'node:util';
import { Certificate, Issuer } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { controllerOf, isConditionTrue, type KubeObject } from '@keelson/kube';
import {
  certManagerCrds,
  gatewayApiCrds,
  startCertManager,
} from '@keelson/sandbox/stand-ins/cert-manager';
import { invariant, pathOf, type World } from '@keelson/testing';
import type { Scenario } from '../scenario.ts';

/** A Gateway with a TLS listener for each name, whose Secret is `<gateway>-<listener>-tls`. */
export function gatewayFor(namespace: string, name: string, listeners: string[]): Gateway {
  const listener = (listenerName: string): Gateway['spec']['listeners'][number] => ({
    name: listenerName,
    hostname: `${listenerName}.${name}.example.com`,
    port: 443,
    protocol: 'HTTPS',
    tls: { mode: 'Terminate', certificateRefs: [{ name: `${name}-${listenerName}-tls` }] },
  });
  return {
    apiVersion: Gateway.apiVersion,
    kind: Gateway.kind,
    metadata: { namespace, name },
    spec: { gatewayClassName: 'example', listeners: listeners.map(listener) },
  };
}

export function policyFor({ metadata }: Gateway, sectionName?: string): TLSPolicy {
  const { namespace, name } = metadata;
  return {
    apiVersion: TLSPolicy.apiVersion,
    kind: TLSPolicy.kind,
    metadata: { namespace, name: sectionName ?? name },
    spec: {
      targetRef: { group: 'gateway.networking.k8s.io', kind: 'Gateway', name, sectionName },
      issuerRef: { kind: 'Issuer', name: 'self-signed' },
    },
  };
}

export const ISSUER_FILE = 'docs/examples/tls-controller/issuer.yaml';

/** A listener names its Secret, and a policy covers that listener. */
function isWanted({ spec: { secretName } }: Certificate, world: World): boolean {
  const sections = world.now(TLSPolicy).map(({ spec }) => spec?.targetRef.sectionName);
  return world
    .now(Gateway)
    .flatMap(({ spec }) => spec.listeners)
    .filter(({ tls }) => tls?.certificateRefs?.some(({ name }) => name === secretName))
    .some(({ name }) => sections.includes(name) || sections.includes(undefined));
}

export const tlsPolicies: Scenario = {
  service: 'tls-controller',
  crds: { hub: [certManagerCrds, gatewayApiCrds] },
  controllers: ['hub'],
  varying: [/gateways-\d+/g],

  invariants: [
    invariant(
      'no wanted Certificate is deleted',
      Certificate,
      ({ object, deleted }, world) => !deleted || !isWanted(object, world),
    ),
    // The script changes no hostname or issuer, so any second Certificate or spec is a re-issue.
    invariant('no Certificate is issued again', Certificate, ({ object }, world) =>
      world
        .ever(Certificate)
        .filter(({ spec }) => spec.secretName === object.spec.secretName)
        .every(
          ({ metadata, spec }) =>
            metadata.uid === object.metadata.uid && isDeepStrictEqual(spec, object.spec),
        ),
    ),
    invariant('a policy is enforced only by ready Certificates', TLSPolicy, (change, world) => {
      const { object: policy, previous } = change;
      const reported = !isDeepStrictEqual(previous?.status, policy.status);
      if (!reported || !isConditionTrue(policy.status?.conditions, 'Enforced')) return true;
      const own = world
        .now(Certificate)
        .filter((c) => controllerOf(c)?.uid === policy.metadata.uid);
      return (
        own.length > 0 && own.every(({ status }) => isConditionTrue(status?.conditions, 'Ready'))
      );
    }),
  ],

  async setUp({ clusters: { hub } }, installation) {
    await startCertManager(hub);
    return {
      service: await hub.install(installation),
      async prepare(history, wait) {
        const namespace = await hub.createNamespace('gateways');
        for (const kind of [Gateway, TLSPolicy, Certificate]) {
          await history.watch(hub, kind, namespace);
        }
        await hub.applyFile(ISSUER_FILE, { namespace });
        await hub.waitForCondition(Issuer, { namespace, name: 'self-signed' }, { type: 'Ready' });

        const listen = (...listeners: string[]): Promise<Gateway> =>
          hub.apply(gatewayFor(namespace, 'shop', listeners));
        const enforced = ({ metadata }: KubeObject): Promise<unknown> =>
          hub.waitForCondition(TLSPolicy, metadata, { type: 'Enforced' }, wait);
        const certificate = (listener: string): { namespace: string; name: string } => ({
          namespace,
          name: `shop-${listener}`,
        });

        return {
          async play() {
            const gateway = await listen('web', 'registry');
            const policy = await hub.create(policyFor(gateway));
            await enforced(policy);

            await listen('web', 'pages');
            await hub.waitForDeletion(Certificate, certificate('registry'), wait);
            await hub.waitForCondition(Certificate, certificate('pages'), { type: 'Ready' }, wait);
            await enforced(policy);

            // A second policy takes one listener over, and keeps it when the first is deleted.
            await enforced(await hub.create(policyFor(gateway, 'web')));
            await hub.delete(TLSPolicy, policy.metadata);
            await hub.waitForDeletion(Certificate, certificate('pages'), wait);
          },
          endState: async () => [
            ...(await hub.list(Gateway, { namespace })),
            ...(await hub.list(TLSPolicy, { namespace })),
            ...(await hub.list(Certificate, { namespace })),
          ],
          async cleanUp() {
            for (const kind of [TLSPolicy, Gateway, Issuer]) {
              await hub.plane.api.delete(pathOf(kind, namespace));
            }
          },
        };
      },
    };
  },
};
