import type { ColumnType, GeometryFormat } from '../../../column';
import { badValue, isRowlineError, quoted } from '../../../errors';
import type { Value } from '../../../value';
import type { Conversion, Converter, FormatRules } from '../../convert/types';
import { cellText } from '../../json';
import { formatOf } from '../portable-type';
import { objectIn } from '../structured';
import { geoJson, readGeoJson } from './geojson';
import type { Geometry } from './geometry';
import { postgresShapeText, readPostgresShape } from './postgres';
import { readSqlServerGeometry, sqlServerText } from './sqlserver';
import { hexEwkb, mysqlGeometry, readMysqlGeometry, readWkb } from './wkb';
import { readWkt, wktText } from './wkt';

const WKT = /^(?:SRID=|[a-z ]{1,30}(?:\(| EMPTY$))/i;
const HEX_WKB = /^0[01][0-9a-f]{16,}$/i;
const POSTGRES_SHAPE = /^[[(]|^[\d\s.eE+-]+,/;
const BASE64_OR_HEX = /^[\w+/=\\]{12,}$/;

function read(cell: Value, { encoding }: GeometryFormat): Geometry {
  switch (encoding) {
    case 'mysql':
      return readMysqlGeometry(cell as Buffer);
    case 'postgis':
      return readWkb(Buffer.from(cell as string, 'hex'));
    case 'sqlserver-geometry':
    case 'sqlserver-geography':
      return readSqlServerGeometry(cell as Buffer, encoding === 'sqlserver-geography');
    default:
      return readPostgresShape(cell as string, encoding);
  }
}

function write(given: Geometry, { encoding, srid = 0 }: GeometryFormat): Value {
  const geometry = { ...given, srid: given.srid || srid };
  if (encoding === 'postgis') return hexEwkb(geometry);
  if (encoding === 'sqlserver-geometry') return sqlServerText(geometry, false);
  if (encoding === 'sqlserver-geography') return sqlServerText(geometry, true);
  if (geometry.hasZ || geometry.hasM) {
    throw badValue('the geometry has heights or measures, and the column holds only x and y');
  }
  return encoding === 'mysql' ? mysqlGeometry(geometry) : postgresShapeText(geometry, encoding);
}

function attempt(reader: (bytes: Buffer) => Geometry, bytes: Buffer): Geometry | undefined {
  try {
    return reader(bytes);
  } catch (error) {
    if (isRowlineError(error, 'row')) return undefined;
    throw error;
  }
}

/** For a source whose type does not say how its geometry is spelled, as with a record or a text column. */
function fromAnySpelling(from: ColumnType, target: GeometryFormat, conversion: Conversion): Converter {
  const asBytes = conversion.between({ kind: 'dynamic' }, { kind: 'binary' });
  const isPostgis = target.encoding === 'postgis';
  const isSqlServer = target.encoding.startsWith('sqlserver');
  const isPostgresShape = !isPostgis && !isSqlServer && target.encoding !== 'mysql';

  const fromBytes = (bytes: Buffer): Value => {
    const geometry = attempt(readMysqlGeometry, bytes) ?? attempt(readWkb, bytes);
    if (geometry) return write(geometry, target);
    // These servers judge for themselves: SQL Server has a form of its own, and PostGIS has curves.
    if (isSqlServer) return bytes;
    if (isPostgis) return bytes.toString('hex');
    throw badValue('its bytes are not the well-known binary of points, lines or polygons');
  };

  return (cell) => {
    if (cell instanceof Uint8Array) return fromBytes(asBytes(cell) as Buffer);
    const object = objectIn(cell);
    if (object) return write(readGeoJson(object, target.srid), target);
    const text = cellText(cell, from).trim();
    if (WKT.test(text)) return isPostgis ? text : write(readWkt(text), target);
    if (HEX_WKB.test(text)) return isPostgis ? text : write(readWkb(Buffer.from(text, 'hex')), target);
    if (POSTGRES_SHAPE.test(text)) return isPostgresShape ? text : write(readPostgresShape(text), target);
    if (BASE64_OR_HEX.test(text)) return fromBytes(asBytes(text) as Buffer);
    throw badValue(`${quoted(text)} is not a geometry`);
  };
}

export const geometryRules: FormatRules<GeometryFormat> = {
  into(from, _to, target, conversion) {
    const source = formatOf(from);
    if (source?.name !== 'geometry') return fromAnySpelling(from, target, conversion);
    // PostGIS has more kinds of shape than are read here, and itself checks the reference system.
    if (source.encoding === 'postgis' && target.encoding === 'postgis') return (cell) => cell;
    return (cell) => write(read(cell, source), target);
  },

  outOf(from, to, format) {
    if (to.kind === 'json') return { type: { kind: 'dynamic' }, read: (cell) => geoJson(read(cell, format)) };
    if (to.kind === 'binary' && format.encoding === 'postgis') {
      return { type: { kind: 'binary' }, read: (cell) => Buffer.from(cell as string, 'hex') };
    }
    if (from.kind !== 'binary' || to.kind === 'binary') return undefined;
    const asText = (cell: Value): string => {
      const geometry = read(cell, format);
      return (geometry.srid ? `SRID=${geometry.srid};` : '') + wktText(geometry);
    };
    return { type: { kind: 'text' }, read: asText };
  },
};
