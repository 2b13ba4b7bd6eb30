import { lazy } from '../model/lazy.ts';
import { memoizedByText } from '../model/memo.ts';
import derived from './types.json' with { type: 'json' };

type ScalarKind = 'string' | 'boolean' | 'int32' | 'int64' | 'intOrString' | 'quantity' | 'byte' | 'time';

export interface Struct {
  readonly kind: 'struct';
  readonly name: string;
  /** Linked on first use, as an object has few of the structs that its kind allows. */
  fields(): ReadonlyMap<string, Type>;
}

export type Type =
  { readonly kind: ScalarKind | 'any' } | { readonly kind: 'list' | 'map'; readonly of: Type } | Struct;

type Table = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** What the API server's own document lacks: OpenShift's Route, and the part that all other kinds have. */
const ADDED: Table = {
  Other: { apiVersion: 'string', kind: 'string', metadata: 'ObjectMeta', spec: 'any', status: 'any' },
  Route: { apiVersion: 'string', kind: 'string', metadata: 'ObjectMeta', spec: 'RouteSpec', status: 'any' },
  RouteSpec: {
    alternateBackends: '[]RouteTarget',
    host: 'string',
    httpHeaders: 'any',
    path: 'string',
    port: 'RoutePort',
    subdomain: 'string',
    tls: 'RouteTLS',
    to: 'RouteTarget',
    wildcardPolicy: 'string',
  },
  RoutePort: { targetPort: 'intOrString' },
  RouteTarget: { kind: 'string', name: 'string', weight: 'int32' },
  RouteTLS: {
    caCertificate: 'string',
    certificate: 'string',
    destinationCACertificate: 'string',
    externalCertificate: 'LocalObjectReference',
    insecureEdgeTerminationPolicy: 'string',
    key: 'string',
    termination: 'string',
  },
};

function build(name: string): Type {
  if (name.startsWith('[]')) return { kind: 'list', of: typeNamed(name.slice(2)) };
  if (name.startsWith('{}')) return { kind: 'map', of: typeNamed(name.slice(2)) };
  const fields = (derived as Table)[name] ?? ADDED[name];
  if (!fields) return { kind: name as ScalarKind };
  const link = (): Map<string, Type> => new Map(Object.entries(fields).map(([key, of]) => [key, typeNamed(of)]));
  return { kind: 'struct', name, fields: lazy(link) };
}

/** A type as the table spells it: `Deployment`, `int32`, `[]EnvVar` or `{}string`. */
export const typeNamed = memoizedByText(build);

/** The type of a struct's field, a map's value or a list's item. */
export function fieldType(type: Type, step: string | number): Type | undefined {
  if (type.kind === 'struct') return type.fields().get(String(step));
  return 'of' in type ? type.of : undefined;
}
