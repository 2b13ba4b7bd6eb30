import { UNKNOWN } from '../../model/placeholder.ts';
import { bare, block, type Draft, type DraftMap, type Field, firstSet, type Run, structure } from '../toolkit/index.ts';

export function pullSecrets(names: readonly Field[]): Draft {
  return names.length ? names.map((name) => ({ name: bare(name) })) : undefined;
}

/** If a text of volumes could not be read, one of unknown name keeps their mounts from being blamed as well. */
export function unreadVolume(field: Field): Draft {
  return (field.refused || /^ *[^\s#]/m.test(field.text)) && { name: UNKNOWN };
}

/** The AWX operator's scheduling fields. With several prefixes, the first that has a field set wins. */
export function scheduling(run: Run, prefixes: readonly string[], withAffinity = true): DraftMap {
  const pick = (name: string): Field | undefined => firstSet(...prefixes.map((prefix) => run.field(prefix + name)));
  const affinity = withAffinity ? pick('affinity') : undefined;
  return {
    nodeSelector: block(pick('node_selector'), 'map'),
    topologySpreadConstraints: block(pick('topology_spread_constraints'), 'list'),
    tolerations: block(pick('tolerations'), 'list'),
    affinity: affinity && structure(affinity),
  };
}

/** Stands for a script or a file of the operator's own, followed by the lines that the user's fields add to it. */
export function withOwnLines(...added: readonly (Field | false | undefined)[]): Draft {
  const heading = "# The operator's own lines are not shown.\n";
  const [first, ...others] = added.filter((line): line is Field => line !== false && Boolean(line?.peek));
  if (!first) return heading;
  const lines = [first, ...others].map((line) => `${line.text.trimEnd()}\n`);
  return first.derive(heading + lines.join(''), ...others).linked();
}

export function shellScript(...added: readonly (Field | false | undefined)[]): Draft {
  return ['/bin/sh', '-c', withOwnLines(...added)];
}
