import type { Build } from '../model/build.ts';
import { append } from '../model/groups.ts';
import type { Installation } from '../model/installation.ts';
import { SEVERITY_RANK } from '../model/problem.ts';
import { loadPolicy } from '../policy/load.ts';
import { withLinksTo } from '../tree/links.ts';
import { withFiles } from '../tree/memory.ts';
import { touches, type Workspace } from '../workspace/workspace.ts';
import { type Comparison, worseThan } from './comparison.ts';
import { evaluate } from './evaluate.ts';
import { type Judgement, judgeInstallation, judgeRaised } from './judge.ts';
import { pair } from './pairing.ts';
import { type Survey, survey } from './survey.ts';

export type Owner = Judgement['owner'];

/** What an edit did to one installation or build, or to the policy. */
export interface Effect {
  /** The keys of the problems that it has afterwards. */
  readonly remaining: ReadonlySet<string>;
  /** The rank of the most severe problem that it gained, or -1. Losing a build or a resource counts as an error. */
  readonly harm: number;
}

function effectOf(earlier: readonly Judgement[], later: readonly Judgement[], lostGround = false): Effect {
  return {
    remaining: new Set(later.map(({ key }) => key)),
    harm: Math.max(
      lostGround ? SEVERITY_RANK.error : -1,
      ...worseThan(earlier, later).map(({ severity }) => SEVERITY_RANK[severity]),
    ),
  };
}

/** Tries edits on the head in memory, rebuilding everything that reads the edited files. */
export class Trial {
  readonly workspace: Workspace;
  private readonly baselines = new Map<Owner, Judgement[]>();

  /** `known` are the head's judgements so far. They serve as they are, unless a guessed release has softened them. */
  constructor(
    private readonly comparison: Comparison,
    known: readonly Judgement[],
  ) {
    this.workspace = comparison.head.workspace;
    for (const judgement of known) {
      const { owner } = judgement;
      if (owner && 'release' in owner && owner.release.certainty === 'pinned') append(this.baselines, owner, judgement);
    }
  }

  /** The effect on each owner that the edit reaches. Those of the head are the keys, where they survive. */
  run(texts: ReadonlyMap<string, string>): Map<Owner, Effect> {
    const { head, policy } = this.comparison;
    const edited = withLinksTo(head.workspace.tree, texts.keys());
    const workspace = head.workspace.revise(withFiles(head.workspace.tree, texts), edited);
    const revised = survey(workspace, policy, head);
    const effects = new Map<Owner, Effect>([
      ...this.onInstallations(revised, edited),
      ...this.onBuilds(revised, edited),
    ]);
    const headPolicy = loadPolicy(head.workspace);
    if (touches(headPolicy.inputs, edited)) {
      effects.set(
        undefined,
        effectOf(judgeRaised(headPolicy.problems, policy), judgeRaised(loadPolicy(workspace).problems, policy)),
      );
    }
    return effects;
  }

  private *onInstallations(revised: Survey, edited: ReadonlySet<string>): Iterable<[Installation, Effect]> {
    const { earlierOf, removed } = pair(this.comparison.head.installations, revised.installations);
    for (const installation of removed) yield [installation, effectOf([], [], true)];
    for (const installation of revised.installations) {
      const original = earlierOf.get(installation);
      if (original && !touches(original.inputs, edited) && !touches(installation.inputs, edited)) continue;
      const later = this.judge(installation, revised, original);
      yield [original ?? installation, effectOf(original ? this.baseline(original) : [], later)];
    }
  }

  private *onBuilds(revised: Survey, edited: ReadonlySet<string>): Iterable<[Build, Effect]> {
    const { head, policy } = this.comparison;
    const originals = new Map(head.builds.map((build) => [build.id, build]));
    for (const build of revised.builds) {
      const original = originals.get(build.id);
      if (!touches(build.inputs, edited)) continue;
      const [earlier, later] = [judgeRaised(original?.problems ?? [], policy), judgeRaised(build.problems, policy)];
      yield [original ?? build, effectOf(earlier, later, build.gaps.length > (original?.gaps.length ?? 0))];
    }
  }

  private baseline(installation: Installation): readonly Judgement[] {
    const judgements = this.baselines.get(installation) ?? this.judge(installation, this.comparison.head, installation);
    this.baselines.set(installation, judgements);
    return judgements;
  }

  private judge(installation: Installation, estate: Survey, original: Installation | undefined): Judgement[] {
    const { policy, base } = this.comparison;
    const earlier = original && base?.earlierOf.get(original);
    return judgeInstallation(
      { ...evaluate(installation, policy), before: earlier && evaluate(earlier, policy), estate },
      policy,
    );
  }
}
