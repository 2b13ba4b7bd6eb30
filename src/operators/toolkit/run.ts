import type { Manifest } from '../../model/build.ts';
import type { Cluster } from '../../model/cluster.ts';
import type { Fix } from '../../model/fix.ts';
import { append } from '../../model/groups.ts';
import type { Installation } from '../../model/installation.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import type { RaisedProblem, Severity } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import { inRange } from '../../model/releases.ts';
import type { Admission, PythonStatement, RenderedObject, Rendering } from '../../model/rendering.ts';
import {
  childOf,
  isList,
  isMap,
  mapAt,
  overlaps,
  type Path,
  stringAt,
  type Value,
  type ValueMap,
} from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { describeBug, type ReleaseBug } from './behaviours.ts';
import { type DraftMap, finish } from './draft.ts';
import { Field } from './field.ts';
import { expandField, holdsExpression } from './jinja/variables.ts';
import type { OperatorRule } from './rule-ids.ts';

/** What an operator's Ansible role brings to a run. */
export interface Role {
  /** The role's own value for each variable that the spec leaves out. */
  readonly defaults: ValueMap;
  /** Other variables that an expression in the spec may name, whose values are not modelled. */
  readonly variables?: RegExp;
  /** Whether an undefined name within this field makes the whole field count as absent, in place of stopping the run. */
  dropsOnUndefinedName?(field: string, release: string): boolean;
  /** How the operator rewrites each key of the spec, at any depth, before Ansible sees it. */
  readonly renameKey?: (key: string) => string;
}

export interface Details {
  /** The other fields that the conclusion depends on, including those that are absent. */
  readonly restsOn?: readonly Field[];
  readonly severity?: Severity;
  readonly variant?: string;
  readonly fixes?: () => readonly Fix[];
}

/** What a stretch of a run asked of it. */
export interface Activity {
  readonly fields: Set<string>;
  readonly uses: Path[];
  hasReported: boolean;
}

function withKeysRenamed(value: Value | undefined, rename: (key: string) => string): Value | undefined {
  if (isList(value)) return value.map((item) => withKeysRenamed(item, rename) ?? null);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), withKeysRenamed(item, rename)]));
}

/** One reconcile of one resource: it hands out the fields, and collects the objects and the problems. */
export class Run {
  readonly release: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The whole resource, for its metadata. Its spec is not expanded; use `field` for that. */
  readonly resource: Field;
  readonly python: PythonStatement[] = [];
  private readonly spec: Field;
  private readonly fields = new Map<string, Field>();
  /** The paths that have been read, by top-level field. */
  private readonly used = new Map<unknown, Path[]>();
  private readonly objects: RenderedObject[] = [];
  private readonly problems = new Map<string, RaisedProblem>();
  private readonly finalSteps: (() => void)[] = [];
  private awaitingObject: ((object: string) => void)[] = [];
  private activity: Activity | undefined = undefined;

  constructor(
    readonly installation: Installation,
    readonly admission: Admission,
    readonly cluster: Cluster,
    readonly role: Role,
  ) {
    const { resource, release } = installation;
    this.release = release.version;
    this.name = resource.name;
    this.namespace = resource.namespace;
    this.resource = this.fieldsOf(resource);
    const spec = role.renameKey ? withKeysRenamed(admission.spec, role.renameKey) : admission.spec;
    this.spec = new Field(this, { root: resource.node, path: ['spec'] }, spec);
  }

  /** A top-level field with its `{{ }}` expanded, or else the role's default. */
  field(name: string): Field {
    this.activity?.fields.add(name);
    return this.fields.get(name) ?? this.readField(name);
  }

  /** The top-level fields that have been asked for so far. */
  fieldsRead(): string[] {
    return [...this.fields.keys()];
  }

  /** Adds to `activity` what `work` does. */
  watch<T>(activity: Activity, work: () => T): T {
    this.activity = activity;
    const result = work();
    this.activity = undefined;
    return result;
  }

  private readField(name: string): Field {
    const given = childOf(this.spec.peek, name);
    const fallback = childOf(this.role.defaults, name);
    let field =
      given === undefined
        ? new Field(this, { root: this.spec.ref.root, path: ['spec', name] }, fallback)
        : this.spec.get(name);
    if (given !== undefined && holdsExpression(given)) {
      // An expression that leads back to its own field finds this, and ends.
      this.fields.set(name, field.holding(UNKNOWN));
      field = expandField(field, this.role.dropsOnUndefinedName?.(name, this.release) ?? false).or(fallback);
    }
    this.fields.set(name, field);
    return field;
  }

  /** A whole manifest, as it is written. */
  fieldsOf({ node }: Manifest): Field {
    return new Field(this, { root: node, path: [] }, node.value);
  }

  /** A value of the operator's own, for where a field would otherwise stand. */
  constant(value: Value | undefined): Field {
    return new Field(this, { root: this.resource.ref.root, path: ['metadata', 'name'] }, value, []);
  }

  noteUse({ root, path }: Ref): void {
    if (root !== this.spec.ref.root || path[0] !== 'spec') return;
    append(this.used, path[1], path);
    this.activity?.uses.push(path);
  }

  /** Whether the field, something within it, or something around it has been read. */
  isUsed({ ref }: Field): boolean {
    return this.used.get(ref.path[1])?.some((path) => overlaps(path, ref.path)) ?? false;
  }

  /** The top-level fields that the user wrote and admission let through. */
  writtenFields(): [string, Field][] {
    const names = new Set(
      Object.keys(mapAt(this.resource.peek, ['spec'])).map((key) => this.role.renameKey?.(key) ?? key),
    );
    return [...names]
      .filter((name) => childOf(this.spec.peek, name) !== undefined)
      .map((name) => [name, this.field(name)]);
  }

  /** Adds an object that the operator would send. */
  emit(draft: DraftMap): void {
    const { value: data, links } = finish(draft);
    const value = data as ValueMap;
    this.objects.push({ value, links });
    if (this.awaitingObject.length) this.nameObject(`${value.kind} ${code(stringAt(value, ['metadata', 'name']))}`);
  }

  /** Records a problem, once for each rule, place and variant. */
  report(rule: OperatorRule, at: Field | Ref, message: string, details: Details = {}): void {
    if (this.activity) this.activity.hasReported = true;
    const ref = at instanceof Field ? at.ref : at;
    const key = JSON.stringify([rule, stringAt(ref.root.value, ['metadata', 'name']), ref.path, details.variant]);
    if (this.problems.has(key)) return;
    this.problems.set(key, { ...details, rule, message, at: ref, restsOn: details.restsOn?.map(({ ref }) => ref) });
  }

  /** Records a problem whose message names the object that is being drafted, such as "Service `awx-service`". */
  reportInObject(rule: OperatorRule, at: Field | Ref, message: (object: string) => string, details?: Details): void {
    if (this.activity) this.activity.hasReported = true;
    this.awaitingObject.push((object) => this.report(rule, at, message(object), details));
  }

  /** Does something at the end, when it is known which fields were used. */
  atEnd(step: () => void): void {
    this.finalSteps.push(step);
  }

  /** Reports the bug at a field that runs into it, if this release has it, and says whether it does. */
  hits(bug: ReleaseBug, at: Field | Ref, details?: Details): boolean {
    if (!inRange(this.release, bug)) return false;
    this.report('operator-bug', at, describeBug(bug, this.release), { severity: bug.severity, ...details });
    return true;
  }

  finish(): Rendering {
    this.nameObject('an object');
    for (const step of this.finalSteps) step();
    return { objects: this.objects, python: this.python, problems: [...this.problems.values()] };
  }

  private nameObject(object: string): void {
    for (const report of this.awaitingObject) report(object);
    this.awaitingObject = [];
  }
}
