import type { Installation } from '../../model/installation.ts';
import { databaseOf } from '../facts/database.ts';
import { runs, written, writtenText } from '../facts/spec.ts';

/** The tag of an image that the spec chooses. A version without its image is not read. */
export function tagOf(installation: Installation, field: string): string | undefined {
  return writtenText(installation, field) && writtenText(installation, `${field}_version`);
}

export function missesItsVolume(installation: Installation): boolean {
  return (
    runs(installation, 'awx', { since: '2.13.0', before: '2.13.1' }) &&
    databaseOf(installation).managed !== false &&
    !writtenText(installation, 'postgres_data_path')?.startsWith('/var/lib/pgsql/') &&
    !written(installation, 'postgres_image')
  );
}
