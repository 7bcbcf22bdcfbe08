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

/** The children of a request. A list is sent as `<item>` elements. */
export interface Request {
  readonly [name: string]: string | number | bigint | boolean | readonly string[] | undefined;
}

export function requestXml(root: string, request: Request): string {
  const content = Object.entries(request).map(([name, value]) => elementXml(name, value));
  return `<?xml version="1.0" encoding="UTF-8"?><${root} xmlns="${NAMESPACE}">${content.join('')}</${root}>`;
}

function elementXml(name: string, value: Request[string]): string {
  if (value === undefined) return '';
  const content =
    typeof value === 'object' ? value.map((item) => elementXml('item', item)).join('') : escaped(`${value}`);
  return `<${name}>${content}</${name}>`;
}

function escaped(text: string): string {
  // An XML parser would read a bare carriage return as a line feed.
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\r', '&#13;');
}

/** Whether XML 1.0 can hold the text, and so whether a request can name it. */
export function fitsXml(text: string): boolean {
  return /^[\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u.test(text);
}
