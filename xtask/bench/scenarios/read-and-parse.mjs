// Prints the median time, in milliseconds, that a warm Node process takes to read and parse a file.
import { readFileSync } from "node:fs";

const times = Array.from({ length: 15 }, () => {
  const start = performance.now();
  JSON.parse(readFileSync(process.argv[2], "utf8"));
  return performance.now() - start;
});
console.log(times.toSorted((a, b) => a - b)[7]);
