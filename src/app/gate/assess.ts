import { MAX_DOUBTFUL_BYTES } from '../../build/discovery/scan.ts';
import { BlobReader } from '../../github/blobs.ts';
import { type Comparison, compare } from '../../github/comparison.ts';
import { type Listing, listFiles, type RemoteFile } from '../../github/trees.ts';
import type { Review } from '../../model/review.ts';
import type { InRepository } from '../queue/job.ts';
import type { Context } from './context.ts';
import type { Change } from './scene.ts';

export interface Assessment {
  readonly change: Change;
  readonly comparison: Comparison;
  readonly review: Review;
}

const LIKELY_READ = /\.ya?ml$|(?:^|\/)(?:Kustomization|\.gitignore)$/;
/** Up to here, fetching ahead saves rounds. Beyond it, the review asks for just what it needs. */
const PREFETCH = { files: 400, bytes: 4 * 1024 * 1024 };

function likelyRead(trees: readonly (readonly RemoteFile[])[]): RemoteFile[] {
  const isLikely = ({ path, isLink, bytes }: RemoteFile): boolean =>
    isLink || LIKELY_READ.test(path) || (path.endsWith('.json') && bytes <= MAX_DOUBTFUL_BYTES);
  const likely = trees.flatMap((files) => files.filter(isLikely));
  const distinct = [...new Map(likely.map((file) => [file.id, file])).values()];
  const bytes = distinct.reduce((sum, file) => sum + file.bytes, 0);
  return distinct.length <= PREFETCH.files && bytes <= PREFETCH.bytes ? distinct : [];
}

/** Reads a change through the API and reviews it. Changes are found in the trees, so no list of files can cap them. */
export async function assess(context: Context, job: InRepository, head: string, change: Change): Promise<Assessment> {
  const { api, repository, cache, evaluator, signal } = context;
  const scope = `${job.installation}/${job.repositoryId}`;
  const list = (commit: string): Promise<RemoteFile[]> =>
    listFiles(api, repository, commit, cache.scope<Listing>(`${scope}/trees`));
  const [comparison, headFiles, tipFiles] = await Promise.all([
    compare(api, repository, change.baseTip, head),
    list(head),
    list(change.baseTip),
  ]);
  const revisions =
    comparison.mergeBase === change.baseTip
      ? { head: headFiles, mergeBase: tipFiles }
      : { head: headFiles, mergeBase: await list(comparison.mergeBase), baseTip: tipFiles };
  const blobs = new BlobReader(api, repository, cache.scope(`${scope}/blobs`));
  const texts = await blobs.read(likelyRead(Object.values(revisions)));
  const review = await evaluator.evaluate(job.installation, { ...revisions, texts, now: new Date() }, blobs, signal);
  return { change, comparison, review };
}
