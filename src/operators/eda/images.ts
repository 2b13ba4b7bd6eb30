import { pairedImage } from '../awx/images.ts';
import { relatedImage } from '../common/pod.ts';
import type { Field, Run } from '../toolkit/index.ts';

/** The variable of the operator's own pod that replaces each default image. */
const RELATED = { image: 'EDA', image_web: 'EDA_UI', redis_image: 'EDA_REDIS', postgres_image: 'EDA_POSTGRES' };

/** The image that a field and its `_version` choose, or else the operator's own. */
export function imageOf(run: Run, field: keyof typeof RELATED, fallback: string): Field {
  // An empty version is pasted all the same, except for PostgreSQL.
  const pastesEmpty = field !== 'postgres_image' && run.field(`${field}_version`).peek === '';
  return pairedImage(run, field, relatedImage(run, RELATED[field], fallback), pastesEmpty ? 'fails' : 'ignored');
}
