const writeRawRun = require("./raw-run.cjs");

module.exports = class {
  onRunComplete(_, { testResults }) {
    writeRawRun(
      testResults.flatMap(({ testFilePath: file, testResults: tests }) =>
        tests.map(({ ancestorTitles: suites, title, status }) => ({ file, suites, title, status })),
      ),
    );
  }
};
