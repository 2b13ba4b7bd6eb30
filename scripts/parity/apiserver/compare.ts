import { decode } from '../../../src/kubernetes/decode.ts';
import { typeNamed } from '../../../src/kubernetes/types.ts';
import { KINDS, validateObject } from '../../../src/kubernetes/validate.ts';
import { inRange } from '../../../src/model/releases.ts';
import { formatPath, stringAt, type ValueMap } from '../../../src/model/value.ts';
import type { Answer, Client } from './server.ts';

export interface Comparison {
  readonly refused: boolean;
  /** Absent if both sides agree. */
  readonly disagreement?: string;
}

function urlOf(object: ValueMap): string {
  const kind = String(object.kind);
  const apiVersion = KINDS.get(kind)?.apiVersion;
  const plural = `${kind.toLowerCase()}${kind.endsWith('s') ? 'es' : 's'}`;
  const namespace = stringAt(object, ['metadata', 'namespace']);
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/namespaces/${namespace}/${plural}`;
}

/** A dry run does not check the range of node ports, so a Service that passes one is also created and deleted. */
async function send(object: ValueMap, client: Client): Promise<Answer> {
  const url = urlOf(object);
  const rehearsal = await client('POST', `${url}?dryRun=All`, object);
  if (object.kind !== 'Service' || rehearsal.status !== 201) return rehearsal;
  const answer = await client('POST', url, object);
  if (answer.status === 201) await client('DELETE', `${url}/${JSON.parse(answer.body).metadata.name}`);
  return answer;
}

/** The server quotes each path twice over, and Go's quoting is JSON's for the keys that occur here. */
function droppedBy(warnings: readonly string[]): string[] {
  const quoted = warnings.flatMap((warning) => /^299 - ("unknown field .*")$/.exec(warning)?.[1] ?? []);
  return quoted.map((text) => JSON.parse(JSON.parse(text).slice('unknown field '.length)));
}

/** Compares whether the object is refused and, if it is not, which fields are dropped from it. */
export async function compare(object: ValueMap, client: Client, version: string): Promise<Comparison> {
  const { status, body, warnings } = await send(object, client);
  if (![201, 400, 422].includes(status))
    throw new Error(`The API server answered ${body} to ${JSON.stringify(object)}`);
  const refused = status !== 201;
  const [refusal] = validateObject(object).filter(
    ({ outcome, versions = {} }) => outcome === 'refused' && inRange(version, versions),
  );
  if (refused)
    return { refused, disagreement: refusal ? undefined : `only the server refuses: ${JSON.parse(body).message}` };
  if (refusal) return { refused, disagreement: `only we refuse: ${formatPath(refusal.path)}: ${refusal.reason}` };
  const ours = decode(object, typeNamed(String(object.kind))).map(({ path }) => formatPath(path));
  const [theirs, own] = [droppedBy(warnings), ours].map((paths) => paths.sort().join(', '));
  return { refused, disagreement: theirs === own ? undefined : `the server drops [${theirs}], and we drop [${own}]` };
}
