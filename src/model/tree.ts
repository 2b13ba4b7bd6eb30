/** The files of one revision. Paths are relative to its root and use `/`. */
export interface Tree {
  /** Every file. A symbolic link that stays inside the tree is listed as the files that it leads to. */
  readonly paths: ReadonlySet<string>;
  /** The text of a listed file, exactly as stored. Throws if it cannot be read; never returns part of it. */
  read(path: string): string;
  /** The size of a listed file, without reading it. */
  bytesOf(path: string): number;
  /** The file that a listed path leads to, if links are involved. Findings and fixes belong to that file. */
  realPath?(path: string): string;
  /** Says that these files are about to be read, so that a remote tree can fetch them together. */
  preload?(paths: readonly string[]): void;
}

/** A stated limit was passed, or the input cannot be used at all. The run ends with this message and no verdict. */
export class InputError extends Error {
  override name = 'InputError';
}
