import { type BinaryFile, InputError, type Place, quote } from "./input-error.js";

/** Reads a file relative to the scene file's folder, and rejects if it cannot. */
export type FileOpener = (relativePath: string) => Promise<BinaryFile>;

/** Opens a file that the scene file names at this place. */
export async function openLinked(open: FileOpener, path: string, place: Place): Promise<BinaryFile> {
  if (/^[a-z][a-z\d+.-]+:/i.test(path)) {
    throw new InputError(place, `${quote(path)} is an address. Save that file beside the scene and give its path.`);
  }
  try {
    // Exporters on Windows write backslashes.
    return await open(path.replaceAll("\\", "/"));
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new InputError(
      place,
      `${JSON.stringify(path)} cannot be read (${cause}). Put it at that path from the scene file's folder.`,
    );
  }
}
