import type { XMLParser } from 'fast-xml-parser';
import { corrupt } from '../errors';

const NAMESPACE = 'http://xml.deltixlab.com/internal/quantserver/3.0';

/** Children by name, always as lists; attributes under `@name`; text under `#text`. */
export type Element = { readonly [name: string]: readonly Element[] | string | undefined };

let parser: XMLParser | undefined;

/** The root of a reply, which must be named `root`. */
export async function parseXml(xml: string, root: string): Promise<Element> {
  parser ??= new (await import('fast-xml-parser')).XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    removeNSPrefix: true,
    parseTagValue: false,
    trimValues: false,
    htmlEntities: true,
    alwaysCreateTextNode: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    // A stream's options repeat its whole schema as escaped text.
    stopNodes: ['*.metadata'],
  });
  let element: Element | undefined;
  try {
    element = child(parser.parse(xml, true), root);
  } catch {
    throw corrupt(`it is not well-formed XML, where <${root}> was expected`);
  }
  if (!element) throw corrupt(`it has no <${root}>`);
  return element;
}

export function children(element: Element | undefined, name: string): readonly Element[] {
  const found = element?.[name];
  return typeof found === 'object' ? found : [];
}

export function child(element: Element | undefined, name: string): Element | undefined {
  return children(element, name)[0];
}

export function texts(element: Element | undefined, name: string): string[] {
  return children(element, name).map((item) => (item['#text'] ?? '') as string);
}

export function text(element: Element | undefined, name: string): string | undefined {
  return texts(element, name)[0];
}

export function requiredText(element: Element, name: string): string {
  const found = text(element, name);
  if (found === undefined) throw corrupt(`a <${name}> is missing`);
  return found;
}

export function integerText(element: Element, name: string): string {
  const found = requiredText(element, name);
  if (!/^-?\d+$/.test(found)) throw corrupt(`a <${name}> is not an integer`);
  return found;
}

export interface Request {
  readonly [name: string]: string | number | bigint | boolean | Request | undefined;
}

export function requestXml(root: string, request: Request): string {
  return `<?xml version="1.0" encoding="UTF-8"?><${root} xmlns="${NAMESPACE}">${content(request)}</${root}>`;
}

function content(value: Request[string]): string {
  if (typeof value !== 'object') {
    return `${value}`.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  }
  return Object.entries(value)
    .map(([name, item]) => (item === undefined ? '' : `<${name}>${content(item)}</${name}>`))
    .join('');
}
