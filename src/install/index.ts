import { operatorFor } from '../build/kinds.ts';
import { isPinned, knownVersion } from '../build/operator/versions.ts';
import { sharedDepth } from '../build/paths.ts';
import type { Build, Manifest, Operator, Pin } from '../model/build.ts';
import type { Installation, KnownSecret, Release } from '../model/installation.ts';
import type { Policy } from '../model/policy.ts';
import { OperatorIndex, type OperatorLink } from './operators.ts';
import { Places } from './places.ts';
import { releaseOf } from './release.ts';
import { Surroundings } from './surroundings.ts';

/** What the operator's install says, else the configuration, else a doubtful install, else a script. */
function linkedRelease(
  operator: Operator,
  link: OperatorLink | undefined,
  configured: string | undefined,
  hint: Pin | undefined,
): Release {
  const install = link?.sure || configured === undefined ? link?.install : undefined;
  const release = releaseOf(operator, install, configured);
  if (configured !== undefined) return release;
  if (!hint) return link?.sure === false ? { ...release, certainty: 'assumed' } : release;
  const version = knownVersion(operator, hint.text).release;
  return { version, crdVersion: version, certainty: 'assumed', declared: hint.text, at: hint.at };
}

/** A script counts where the operator is not pinned, or where it stands nearer to a loose resource than the operator. */
function chosen(link: OperatorLink | undefined, hinting: Build | undefined, build: Build): [OperatorLink?, Build?] {
  if (!link || !hinting) return [link, hinting];
  if (link.install.commercial) return [link];
  if (!isPinned(link.install)) return [link, hinting];
  const isNearer = sharedDepth(hinting.file, build.file) > sharedDepth(link.build.file, build.file);
  return isNearer && build.tool === 'plain' ? [undefined, hinting] : [link];
}

/**
 * Keeps one of the installations that are the same resource reached by two routes: through one Flux or Argo CD object
 * that has two parents, or through two such objects that go to one cluster.
 */
function withoutRepeats(installations: readonly Installation[]): Installation[] {
  const kept: Installation[] = [];
  const indexes = new Map<string, number>();
  for (const installation of installations) {
    const { build, resource, release } = installation;
    const routes = [build.declaredBy, build.destination].filter((route) => route !== undefined);
    const { source, start } = resource.node.origin;
    const keys = routes.map((route) =>
      JSON.stringify([route, source.file, start, release.version, resource.node.value]),
    );
    const index = keys.map((key) => indexes.get(key)).find((each) => each !== undefined) ?? kept.length;
    for (const key of keys) indexes.set(key, index);
    const first = kept[index];
    kept[index] = first ? { ...first, inputs: new Set([...first.inputs, ...installation.inputs]) } : installation;
  }
  return kept;
}

/** Pairs every AWX and EDA resource with its operator, its release and its Secrets. */
export function findInstallations(builds: readonly Build[], operators: Policy['operators']): Installation[] {
  const operatorIndex = new OperatorIndex(builds);
  const surroundings = new Surroundings(builds);
  const hints = new Places<Build>();
  for (const build of builds) if (build.hint) hints.add(build.hint.operator, build, build);
  const installations: Installation[] = [];
  const uses = new Map<string, number>();

  for (const build of builds) {
    for (const resource of build.manifests) {
      const operator = operatorFor(resource);
      if (!operator) continue;
      const linked = operatorIndex.linkFor(operator, resource, build);
      const [link, hinting] = chosen(linked, hints.nearest(operator, build)[0], build);
      const used = [...surroundings.secretsBeside(resource, build), ...surroundings.usedBy(resource, build)];

      const secrets = new Map<string, KnownSecret>();
      for (const secret of used.flatMap((neighbour) => neighbour.secret ?? [])) {
        const other = secrets.get(secret.name);
        // When two objects give rise to one Secret, neither shows all of it.
        secrets.set(secret.name, other && other !== secret ? { ...secret, complete: false } : secret);
      }

      const inputs = new Set<string>();
      const dependOn = (manifest: Manifest | undefined, home: Build): void => {
        for (const input of manifest?.inputs ?? home.inputs) inputs.add(input);
      };
      dependOn(resource, build);
      if (link) dependOn(link.install.deployment, link.build);
      if (hinting) dependOn(undefined, hinting);
      for (const neighbour of used) dependOn(neighbour.manifest, neighbour.build);

      const name = `${build.id}#${resource.kind}/${resource.namespace ?? ''}/${resource.name}`;
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      installations.push({
        id: use > 1 ? `${name}#${use}` : name,
        operator,
        resource,
        build,
        release: linkedRelease(operator, link, operators[operator], hinting?.hint?.pin),
        ...(link && { operatorInstall: link.install }),
        secrets,
        inputs,
      });
    }
  }
  return withoutRepeats(installations);
}
