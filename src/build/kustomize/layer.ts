import type { BuildGap, Manifest, OperatorInstall } from '../../model/build.ts';
import type { MapNode, Node, Source } from '../../model/node.ts';
import type { RaisedProblem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import { fileOf, textIn } from '../../model/ref.ts';
import { InputError } from '../../model/tree.ts';
import { code } from '../../model/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isIgnored } from '../ignored.ts';
import { rewritten } from '../manifests.ts';
import type { Output } from '../output.ts';
import { within } from '../paths.ts';
import { syntaxFaults } from '../syntax.ts';
import type { FieldSpec } from './field-specs.ts';

export const OUTSIDE_RULE = 'file-outside-kustomization';

const MAX_OBJECTS = 20_000;
const MAX_COMPONENTS = 1000;

export type Identity = Pick<Manifest, 'kind' | 'name' | 'namespace'>;

/** An object on its way through kustomize. */
export interface Resource extends Manifest {
  /** What it was called before, oldest first. Patches and references may still use those names. */
  readonly earlier: readonly Identity[];
  /** The prefixes and suffixes that it has been given, which tell apart copies of one base. */
  readonly affixes?: string;
  readonly needsHash?: boolean;
  /** The files that shaped it. */
  readonly trail: readonly string[];
  /** Set on the modelled Deployment of an operator. */
  readonly install?: OperatorInstall;
}

/** What a build holds besides the objects that are known: nothing, the rest of an operator's base, or anything. */
type Unseen = 'nothing' | 'operator' | 'anything';

interface Variable {
  readonly name: string;
  readonly definition: Ref;
  /** The object that it reads, by its name when the variable was defined. */
  readonly target: Identity;
}

/** The state of one kustomization while it is built. Once built it is shared, and no longer changed. */
export class Layer {
  resources: Resource[] = [];
  /** Operator installs that have no Deployment, such as a base of CRDs alone. */
  operators: OperatorInstall[] = [];
  readonly problems = new Set<RaisedProblem>();
  readonly gaps = new Set<BuildGap>();
  /** From `configurations`. */
  readonly fieldSpecs: FieldSpec[] = [];
  readonly variables = new Set<Variable>();
  unseen: Unseen = 'nothing';
  private applied = 0;

  constructor(readonly workspace: Workspace) {}

  /** Counts a kustomization that is about to act on the layer. Ones that include each other twice grow exponentially. */
  enter(file: string): void {
    this.applied += 1;
    if (this.applied > MAX_COMPONENTS)
      throw new InputError(`${file}: more than ${MAX_COMPONENTS} components are applied in one build`);
  }

  /** Takes in a base. */
  absorb(base: Layer, file: string): void {
    if (this.resources.length + this.operators.length + base.resources.length > MAX_OBJECTS) {
      throw new InputError(`${file}: a build has more than ${MAX_OBJECTS} objects`);
    }
    this.report(base);
    for (const resource of base.resources) this.resources.push(resource);
    this.operators = this.operators.concat(base.operators);
    this.fieldSpecs.push(...base.fieldSpecs.filter((spec) => !this.fieldSpecs.includes(spec)));
    for (const variable of base.variables) this.variables.add(variable);
    this.mayHold(base.unseen);
  }

  /** Takes in what another tool produced. */
  add(output: Output): void {
    this.report(output);
    const resourceOf = (manifest: Manifest): Resource => ({
      ...manifest,
      earlier: [],
      trail: [...(manifest.inputs ?? [])],
    });
    for (const manifest of output.manifests) this.resources.push(resourceOf(manifest));
    for (const install of output.operators) {
      if (install.deployment) this.resources.push({ ...resourceOf(install.deployment), install });
      else this.operators.push(install);
    }
  }

  report({ problems, gaps }: { problems: Iterable<RaisedProblem>; gaps: Iterable<BuildGap> }): void {
    for (const problem of problems) this.problems.add(problem);
    for (const gap of gaps) this.gaps.add(gap);
  }

  mayHold(unseen: Unseen): void {
    if (this.unseen !== 'anything' && unseen !== 'nothing') this.unseen = unseen;
  }

  rewrite(change: (resource: Resource) => MapNode): void {
    this.resources = this.resources.map((resource) => rewritten(resource, change(resource)));
  }

  /** Something that is not modelled or cannot be seen. */
  skip(at: Ref, reason: string): void {
    this.gaps.add({ file: fileOf(at), reason });
  }

  /** Real kustomize would stop here. */
  fail(at: Ref, reason: string): void {
    this.gaps.add({ file: fileOf(at), reason, failsAt: at });
  }

  /** Says why the path written at `at` leads nowhere. */
  missing(at: Ref, written: string, path: string | undefined): void {
    if (path === undefined) this.fail(at, `${code(written)} is outside the repository`);
    else if (/[$<[{]/.test(written)) this.skip(at, `the path ${code(written)} is filled in later`);
    else if ([path, `${path}/`].some((each) => isIgnored(this.workspace, each, '.gitignore'))) {
      this.skip(at, `${code(path)} is ignored by git, so it was left out`);
    } else this.fail(at, `${code(path)} is not in the repository`);
  }

  /** Notes that the kustomization in `directory` reads a file, which by default must lie below it. */
  load(directory: string, file: string, at: Ref): void {
    if (directory === '.' || file.startsWith(`${directory}/`)) return;
    this.problems.add({
      rule: OUTSIDE_RULE,
      message: `${code(file)} is not below this kustomization's directory, so kustomize refuses to read it unless it runs with \`--load-restrictor LoadRestrictionsNone\`. Move the file here, or list it in a kustomization beside it and name that directory.`,
      at,
    });
  }

  /** The text of the file whose path is written at `at`. */
  source(directory: string, at: Ref, written = textIn(at) ?? ''): Source | undefined {
    const path = within(directory, written);
    const source = path === undefined ? undefined : this.workspace.source(path);
    if (source && path) this.load(directory, path, at);
    else this.missing(at, written, path);
    return source;
  }

  /** The documents of a listed file. Undefined, with the reason recorded, if it cannot be read. */
  documents(file: string): readonly Node[] | undefined {
    const parsed = this.workspace.yaml(file, 'kustomize');
    if (!parsed) return undefined;
    this.report(syntaxFaults(parsed, 'kustomize'));
    return parsed.error || parsed.source.text.includes('\0') ? undefined : parsed.documents;
  }
}

/** Notes a resource's present name before a step that may change it. */
export function remembering(resource: Resource): Resource {
  const { kind, name, namespace } = resource;
  return { ...resource, earlier: [...resource.earlier, { kind, name, namespace }] };
}

export function shapedBy(resource: Resource, files: readonly string[]): Resource {
  const added = files.filter((file) => !resource.trail.includes(file));
  return added.length ? { ...resource, trail: [...resource.trail, ...added] } : resource;
}
