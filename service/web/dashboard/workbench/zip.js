// Opens a dropped zip. The browser inflates each file, and checks it against its CRC.

const END_SIGNATURE = 0x06054b50;
const ENTRY_SIGNATURE = 0x02014b50;
// The record at the end is 22 bytes, and a comment may follow it.
const MOST_TAIL_BYTES = 22 + 65535;
const MOST_UNPACKED_BYTES = 4 * 2 ** 30;
const [STORED, DEFLATED] = [0, 8];
const GZIP_HEADER = new Uint8Array([0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0]);

/** @typedef {{path: string, method: number, crc: number, packed: number, size: number, start: number}} Entry */

/** @type {(file: Blob, start: number, end?: number) => Promise<DataView>} */
const viewOf = async (file, start, end) => new DataView(await file.slice(start, end).arrayBuffer());

/** @param {File} zip */
async function listEntries(zip) {
  const tail = await viewOf(zip, -MOST_TAIL_BYTES);
  let end = tail.byteLength - 22;
  while (end >= 0 && tail.getUint32(end, true) !== END_SIGNATURE) --end;
  if (end < 0) throw new Error("it is cut short, or is no zip");
  const count = tail.getUint16(end + 10, true);
  const [length, start] = [12, 16].map((at) => tail.getUint32(end + at, true));
  if (count === 0xffff || start === 0xffffffff) throw new Error("it is a Zip64 file");
  const list = await viewOf(zip, start, start + length);
  /** @type {Entry[]} */
  const entries = [];
  for (let at = 0; entries.length < count;) {
    const short = (/** @type {number} */ offset) => list.getUint16(at + offset, true);
    const long = (/** @type {number} */ offset) => list.getUint32(at + offset, true);
    if (at + 46 > list.byteLength || long(0) !== ENTRY_SIGNATURE) throw new Error("its list of files is damaged");
    if (short(8) & 1) throw new Error("it has a password");
    if (long(24) === 0xffffffff) throw new Error("it is a Zip64 file");
    const path = new TextDecoder().decode(new Uint8Array(list.buffer, at + 46, short(28))).replaceAll("\\", "/");
    if (path.includes("\ufffd")) throw new Error(`the name of ${path} is in an old encoding`);
    entries.push({ path, method: short(10), crc: long(16), packed: long(20), size: long(24), start: long(42) });
    at += 46 + short(28) + short(30) + short(32);
  }
  return entries;
}

/** @type {(zip: File, entry: Entry) => Promise<Blob>} */
async function unpack(zip, { path, method, crc, packed, size, start }) {
  if (method !== STORED && method !== DEFLATED) throw new Error(`${path} is packed in an unusual way`);
  try {
    const header = await viewOf(zip, start, start + 30);
    const first = start + 30 + header.getUint16(26, true) + header.getUint16(28, true);
    const bytes = zip.slice(first, first + packed);
    const gzip = new Blob([GZIP_HEADER, ...(method === STORED ? storedBlocks(bytes) : [bytes]),
      new Uint32Array([crc, size])]);
    return await new Response(gzip.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  } catch (error) {
    throw new Error(`${path} is damaged`);
  }
}

/**
 * Frames plain bytes as deflate does, so that their CRC is checked like any other's.
 * @type {(bytes: Blob) => BlobPart[]}
 */
function storedBlocks(bytes) {
  const most = 0xffff;
  return Array.from({ length: Math.floor(bytes.size / most) + 1 }, (_, i) => bytes.slice(i * most, (i + 1) * most))
    .flatMap((block) =>
      [new Uint8Array([block.size < most ? 1 : 0]), new Uint16Array([block.size, ~block.size]), block]);
}

/** @param {File} zip */
export async function unzip(zip) {
  const entries = (await listEntries(zip)).filter(({ path }) => !/\/$|^__MACOSX\//.test(path));
  if (entries.reduce((sum, { size }) => sum + size, 0) > MOST_UNPACKED_BYTES) throw new Error("it holds over 4 GiB");
  const outside = entries.find(({ path }) => path.split("/").includes(".."));
  if (outside) throw new Error(`${outside.path} would lie outside it`);
  /** @type {Arrival[]} */
  const arrivals = [];
  for (const entry of entries) {
    const path = entry.path.split("/").filter((part) => part && part !== ".").join("/");
    arrivals.push({ path, file: new File([await unpack(zip, entry)], path) });
  }
  return arrivals;
}
