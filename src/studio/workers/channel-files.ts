// A user's channel files, read piece by piece from wherever the browser has them.
import type { OpenedDataset } from "../../dataset/channels.js";
import { openDataset } from "../../dataset/open.js";
import type { DataOptions } from "../../dataset/options.js";
import type { ByteSource } from "../../formats/byte-source.js";
import type { FileSet } from "../project/project.js";

export interface ChannelFiles {
  readonly files: FileSet;
  readonly reading: DataOptions;
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** Each call to the browser takes about a millisecond, so small reads are served from a page of this size. */
const PAGE_BYTES = 2 ** 20;

function sourceOf(name: string, blob: Blob): ByteSource {
  const fetched = (offset: number, length: number): Uint8Array =>
    new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(offset, offset + length)));
  let page = { offset: 0, bytes: fetched(0, 0) };
  const read: ByteSource["read"] = (offset, length) => {
    if (length >= PAGE_BYTES) return fetched(offset, length);
    if (offset < page.offset || offset + length > page.offset + page.bytes.length)
      page = { offset, bytes: fetched(offset, PAGE_BYTES) };
    return page.bytes.slice(offset - page.offset, offset - page.offset + length);
  };
  return { name, size: blob.size, read };
}

/** More than two files are taken as a folder if they can be, whose notes and other links are passed over. */
export function datasetOf({ files, reading }: ChannelFiles): Promise<OpenedDataset> {
  const sources = Array.from(files, ([name, blob]) => sourceOf(name, blob));
  const find = (name: string): ByteSource | undefined => sources.find((source) => source.name === name);
  const data = sources.filter(({ name }) => name !== reading.positions && name !== reading.times);
  if (data.length <= 2) return openDataset(data, reading, find);
  return openDataset([{ name: "the files", files: data }], reading, find).catch(() => openDataset(data, reading, find));
}
