// Compares our verdicts with those of a real kube-apiserver. Exits with 1 if they ever disagree.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { compare } from './compare.ts';
import { mutants } from './mutate.ts';
import { NAMESPACE, renderOriginals } from './originals.ts';
import { withApiServer } from './server.ts';

const { values } = parseArgs({ options: { seed: { type: 'string' }, count: { type: 'string', default: '5000' } } });
const [seed, count] = [Number(values.seed ?? randomInt(1e9)), Number(values.count)];
if (!Number.isInteger(seed) || !Number.isInteger(count) || count < 1) {
  throw new Error('--seed takes a whole number, and --count one above zero.');
}

const originals = renderOriginals();
await withApiServer(async (client) => {
  const { major, minor, gitVersion } = JSON.parse((await client('GET', '/version')).body);
  await client('POST', '/api/v1/namespaces', { metadata: { name: NAMESPACE } });
  const tally = { accepted: 0, refused: 0, disagreements: 0 };
  for (const batch of [originals.map((object) => ({ object, steps: [] })), mutants(originals, seed, count)]) {
    for (const { object, steps } of batch) {
      const { refused, disagreement } = await compare(object, client, `${major}.${minor}`);
      if (steps.length) tally[refused ? 'refused' : 'accepted'] += 1;
      else if (refused) throw new Error(`The server refuses a ${object.kind} that is not mutated.`);
      if (!disagreement) continue;
      tally.disagreements += 1;
      console.log([`${object.kind}: ${disagreement}`, ...steps].join('\n  '));
    }
  }
  console.log(`kube-apiserver ${gitVersion}, seed ${seed}: ${count} mutants of ${originals.length} rendered objects`);
  console.log(`${tally.accepted} accepted, ${tally.refused} refused, ${tally.disagreements} disagreements`);
  process.exitCode = tally.disagreements ? 1 : 0;
});
