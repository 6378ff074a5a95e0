// Writes each story's state by name. Vitest's own JSON leaves out which story an unhandled error came from.
import { writeFileSync } from 'node:fs';

export default class VerdictReporter {
  onTestRunEnd(files, unhandledErrors) {
    const blamed = new Set(unhandledErrors.map((error) => error.VITEST_TEST_NAME));
    const tests = files.flatMap((file) => [...file.children.allTests()]);
    const states = tests.map((test) => [test.name, blamed.has(test.name) ? 'blamed' : test.result().state]);
    writeFileSync('verdicts.json', JSON.stringify(Object.fromEntries(states)));
  }
}
