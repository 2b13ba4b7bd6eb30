import type { ValueMap } from '../../../src/model/value.ts';
import { compare } from './compare.ts';
import { type Mutant, mutate } from './mutate.ts';
import { Random } from './random.ts';
import { withApiServer } from './server.ts';

export const NAMESPACE = 'parity';

/** Sends each original and `count` mutants. Prints each disagreement and a summary, and says whether all agreed. */
export function runComparison(originals: readonly ValueMap[], seed: number, count: number): Promise<boolean> {
  const random = new Random(seed);
  const kinds = [...new Set(originals.map(({ kind }) => kind))];
  function* mutants(): Generator<Mutant> {
    for (const object of originals) yield { object, steps: [] };
    for (let index = 0; index < count; index += 1) {
      // Deployments have by far the most that a spec can reach.
      const kind = random.chance(0.5) ? 'Deployment' : random.pick(kinds);
      yield mutate(random.pick(originals.filter((object) => object.kind === kind)), random);
    }
  }
  return withApiServer(async (client) => {
    const { major, minor, gitVersion } = JSON.parse((await client('GET', '/version')).body);
    await client('POST', '/api/v1/namespaces', { metadata: { name: NAMESPACE } });
    const tally = { accepted: 0, refused: 0, disagreements: 0 };
    for (const { object, steps } of mutants()) {
      const { refused, disagreement } = await compare(object, client, `${major}.${minor}`);
      if (steps.length) tally[refused ? 'refused' : 'accepted'] += 1;
      if (!disagreement) continue;
      tally.disagreements += 1;
      console.log([`${object.kind}: ${disagreement}`, ...steps].join('\n  '));
    }
    console.log(
      `kube-apiserver ${gitVersion}, seed ${seed}: ${originals.length} rendered objects and ${count} mutants, of which it accepted ${tally.accepted} and refused ${tally.refused}. Disagreements: ${tally.disagreements}.`,
    );
    return tally.disagreements === 0;
  });
}
