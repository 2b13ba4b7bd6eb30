// The thread that evaluates a change. It has no network and no credentials: it asks the main thread for each file.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { digest } from '../../github/marker.ts';
import type { RemoteFile } from '../../github/trees.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Finding, Review } from '../../model/review.ts';
import { InputError } from '../../model/tree.ts';
import { reviewExample } from '../../review/example.ts';
import { review } from '../../review/review.ts';
import { changedFiles, linkedTree, refuseLargeFile, type Store } from '../../tree/links.ts';
import { readAhead } from './read-ahead.ts';

export interface Revisions {
  readonly head: readonly RemoteFile[];
  readonly mergeBase: readonly RemoteFile[];
  /** The base branch's tip, where it is not the merge base. */
  readonly baseTip?: readonly RemoteFile[];
}

export interface Task extends Revisions {
  /** File contents by id, as far as they are known. */
  readonly texts: Map<string, string>;
  readonly now: Date;
}

export type Report =
  { readonly needs: readonly RemoteFile[] } | { readonly review: Review } | { readonly refusal: string };

/** Texts arrive on `port`, and then `arrived` is set. */
export interface Supply {
  readonly port: MessagePort;
  readonly arrived: Int32Array;
}

const { port, arrived } = workerData as Supply;
const report = (message: Report): void => parentPort?.postMessage(message);

function storeOf({ texts, head, mergeBase }: Task): Store<RemoteFile> {
  const companionsOf = readAhead([head, mergeBase], ({ id }) => texts.has(id));
  const preload = (files: readonly RemoteFile[]): void => {
    const needs = files.filter(({ id, bytes }) => !texts.has(id) && bytes <= LIMITS.fileBytes);
    if (!needs.length) return;
    Atomics.store(arrived, 0, 0);
    report({ needs });
    while (Atomics.load(arrived, 0) === 0) Atomics.wait(arrived, 0, 0);
    for (const [id, text] of receiveMessageOnPort(port)?.message ?? []) texts.set(id, text);
  };
  const read = (file: RemoteFile): string => {
    refuseLargeFile(file.path, file.bytes);
    if (!texts.has(file.id)) preload([file, ...companionsOf(file)]);
    const text = texts.get(file.id);
    if (text === undefined) throw new Error('A file did not arrive');
    return text;
  };
  return { preload, read, bytesOf: ({ bytes }) => bytes };
}

/** `edits` can hold credentials, so they never reach the thread that talks to GitHub. */
function postable<T extends Finding>(finding: T): T {
  return { ...finding, edits: undefined, fingerprint: digest(finding.fingerprint) };
}

function evaluate(task: Task): Review {
  const store = storeOf(task);
  const head = linkedTree(task.head, store);
  const tree = linkedTree(task.mergeBase, store);
  const policy = task.baseTip && linkedTree(task.baseTip, store);
  const result = review({ head, base: { tree, changed: changedFiles(head, tree), policy }, now: task.now });
  const { findings, existing, fixed, waived } = result;
  return {
    ...result,
    findings: findings.map(postable),
    existing: existing.map(postable),
    fixed: fixed.map(postable),
    waived: waived.map(postable),
  };
}

/** Much of a first review's time goes into compiling code and policies, which an idle thread can do beforehand. */
function warmUp(): void {
  const spec = 'web_replicas: "2"\nweb_extra_env: "- {name: A, value: true}"\nextra_settings: [{setting: A, value: b}]';
  reviewExample({ spec, before: { spec: '' } }, new Date());
}

parentPort?.on('message', (task: Task | 'warm up') => {
  if (task === 'warm up') return warmUp();
  try {
    report({ review: evaluate(task) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    report({ refusal: error.message });
  }
});
