// Reading a response a piece at a time.

/**
 * The whole body. It throws if the server refused, and stops early once there is more than `limit`.
 * @param {Response} response
 * @param {number} limit in bytes
 * @param {(bytes: number) => void} [onProgress]
 * @returns {Promise<ArrayBuffer>}
 */
export async function readBody(response, limit, onProgress) {
  if (!response.ok || !response.body) {
    throw new Error(response.status === 404 ? "there is no such file" : `the server answered ${response.status}`);
  }
  const reader = response.body.getReader();
  const pieces = [];
  let length = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    length += piece.value.length;
    onProgress?.(length);
    if (length > limit) {
      await reader.cancel();
      break;
    }
  }
  return new Blob(pieces).arrayBuffer();
}
