import type { Format } from '../format';
import { readText } from '../input/input';
import { CsvEncoder } from './encoder';
import { readCsv } from './read';

export const csv: Format = {
  read: (origin, settings, request) =>
    readText(origin, settings, request, (input) => readCsv(input, withDelimiter(settings), request)),
  encoder: (settings) => new CsvEncoder(withDelimiter(settings)),
};

function withDelimiter<Settings extends { encodingType: string; delimiter?: string }>(
  settings: Settings,
): Settings {
  return settings.encodingType === 'TSV' ? { ...settings, delimiter: settings.delimiter ?? '\t' } : settings;
}
