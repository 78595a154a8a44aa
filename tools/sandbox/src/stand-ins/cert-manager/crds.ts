import { Certificate, ClusterIssuer, Issuer } from '@keelson/api-cert-manager';
import {
  Gateway,
  GatewayClass,
  GRPCRoute,
  HTTPRoute,
  ListenerSet,
  ReferenceGrant,
} from '@keelson/api-gateway';
import { openObject, smallCrd, crdSet } from '../../crds.ts';

const text = { type: 'string' };

function requiring(properties: Record<string, object>): Record<string, unknown> {
  return { ...openObject, required: Object.keys(properties), properties };
}

const named = requiring({ name: text });
const listeners = { type: 'array', minItems: 1, maxItems: 64, items: named };
const routeSpec = { default: {} };
const printerColumns = [
  { name: 'Ready', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
];

export const certManagerCrds = crdSet({
  real: 'cert-manager/manifests/cert-manager.yaml',
  upstream: 'cert-manager',
  small: [
    smallCrd(Certificate, {
      spec: requiring({ secretName: text, issuerRef: named }),
      printerColumns: [
        ...printerColumns,
        { name: 'Secret', type: 'string', jsonPath: '.spec.secretName' },
      ],
    }),
    smallCrd(Issuer, { printerColumns }),
    smallCrd(ClusterIssuer, { printerColumns }),
  ],
});

export const gatewayApiCrds = crdSet({
  upstream: 'gateway-api',
  small: [
    smallCrd(GatewayClass),
    smallCrd(Gateway, { spec: requiring({ gatewayClassName: text, listeners }) }),
    smallCrd(ListenerSet, { spec: requiring({ parentRef: named, listeners }) }),
    smallCrd(ReferenceGrant, { status: false }),
    smallCrd(HTTPRoute, { spec: routeSpec }),
    smallCrd(GRPCRoute, { spec: routeSpec }),
  ],
});
