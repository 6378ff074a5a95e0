const fs = require("node:fs");
const path = require("node:path");

const STATUSES = { passed: "pass", failed: "fail" };

/** Writes to a fixed path, as the JavaScript adapters do. */
module.exports = function writeRawRun(tests) {
  const testCases = tests.map(({ file, suites, title, status }) => ({
    title,
    titlePath: [...suites, title],
    sourceFile: path.relative(process.cwd(), file),
    status: STATUSES[status] ?? "skip",
    story: { scenario: title, covers: ["src/**"] },
  }));
  const run = { schemaVersion: 1, projectRoot: process.cwd(), testCases };
  fs.mkdirSync("reports", { recursive: true });
  fs.writeFileSync("reports/raw-run.json", JSON.stringify(run));
};
