import { createHash } from 'node:crypto';
import { InputError } from '../model/tree.ts';
import type { Api, Repository } from './api.ts';
import type { CacheScope } from './cache.ts';
import { incomplete } from './transport.ts';
import type { RemoteFile } from './trees.ts';

const BATCH_FILES = 100;
const BATCH_BYTES = 2 * 1024 * 1024;
/** GraphQL cuts a longer text. */
const GRAPHQL_TEXT_BYTES = 512_000;
const PARALLEL_REQUESTS = 4;
const MAX_REVIEW_MIB = 128;

type BlobsData = { repository?: Record<string, { text?: string | null } | null> } | undefined;

function isBlob(id: string, content: Buffer): boolean {
  const hash = createHash(id.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${content.length}\0`).update(content).digest('hex') === id;
}

function blobsQuery(files: readonly RemoteFile[]): string {
  const fields = files.map(({ id }, index) => `b${index}: object(oid: "${id}") { ... on Blob { text } }`);
  return `query Blobs($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields.join(' ')} } }`;
}

function takeBatch(waiting: RemoteFile[], most: number): RemoteFile[] {
  const batch: RemoteFile[] = [];
  for (let bytes = 0; waiting.length && batch.length < most && bytes < BATCH_BYTES;) {
    const file = waiting.pop() as RemoteFile;
    batch.push(file);
    bytes += file.bytes;
  }
  return batch;
}

/** Works through a list, which may grow meanwhile, a few requests at a time. One failure stops them all. */
async function drain(waiting: unknown[], step: () => Promise<void>): Promise<void> {
  let failed = false;
  const lane = async (): Promise<void> => {
    while (waiting.length && !failed) await step();
  };
  await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, lane)).finally(() => {
    failed = true;
  });
}

/** Reads file contents for one review. A text is accepted only if it has the hash that the tree gave for it. */
export class BlobReader {
  private bytesRead = 0;

  constructor(
    private readonly api: Api,
    private readonly repository: Repository,
    private readonly cache: CacheScope<string>,
  ) {}

  /** The text of each file, by id. */
  async read(files: readonly RemoteFile[]): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    const batched: RemoteFile[] = [];
    const single: RemoteFile[] = [];
    for (const file of new Map(files.map((each) => [each.id, each])).values()) {
      this.bytesRead += file.bytes;
      const cached = this.cache.get(file.id);
      if (cached !== undefined) texts.set(file.id, cached);
      else (file.bytes > GRAPHQL_TEXT_BYTES ? single : batched).push(file);
    }
    if (this.bytesRead > MAX_REVIEW_MIB * 1024 * 1024) {
      throw new InputError(`The files to review hold more than ${MAX_REVIEW_MIB} MiB. Exclude some of them.`);
    }
    const keep = ({ id, bytes }: RemoteFile, text: string): void => {
      texts.set(id, text);
      this.cache.set(id, text, bytes);
    };
    await drain(batched, async () => {
      for (const [file, text] of await this.readBatch(batched)) {
        // A binary file has no text, and one that is not plain UTF-8 arrives changed.
        if (text !== undefined && isBlob(file.id, Buffer.from(text))) keep(file, text);
        else single.push(file);
      }
    });
    await drain(single, async () => {
      const file = single.pop() as RemoteFile;
      keep(file, await this.readOne(file));
    });
    return texts;
  }

  /** A batch that fails may have been too slow for GitHub, so each retry puts half of it back. */
  private readBatch(waiting: RemoteFile[]): Promise<[RemoteFile, string | undefined][]> {
    const batch = takeBatch(waiting, BATCH_FILES);
    return this.api.persist(async ({ graphql }, attempt) => {
      if (attempt) waiting.push(...batch.splice(Math.ceil(batch.length / 2)));
      const blobs = (await graphql<BlobsData>(blobsQuery(batch), { ...this.repository }))?.repository;
      if (!blobs) throw incomplete();
      return batch.map((file, index) => [file, blobs[`b${index}`]?.text ?? undefined]);
    });
  }

  private readOne({ id }: RemoteFile): Promise<string> {
    return this.api.persist(async ({ rest }) => {
      const { data } = await rest.git.getBlob({ ...this.repository, file_sha: id });
      const content = Buffer.from(data.content ?? '', 'base64');
      if (!isBlob(id, content)) throw incomplete();
      return content.toString();
    });
  }
}
