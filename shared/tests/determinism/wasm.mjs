// Prints the checksums that the module built from wasm.rs reaches, as checksums.txt has them.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (let race = 0; race < instance.exports.race_count(); race++) {
  const checksum = BigInt.asUintN(64, instance.exports.race_checksum(race));
  console.log(checksum.toString(16).padStart(16, "0"));
}
