export type { FileSinkOptions, FileSourceOptions } from './options';
export { fileSink, fileSinkNode } from './sink/file-sink';
export { fileSource, fileSourceNode } from './source/file-source';
