const writeRawRun = require("./raw-run.cjs");

module.exports = class {
  tests = [];

  onTestEnd(test, { status }) {
    this.tests.push({ file: test.location.file, suites: [test.parent.title], title: test.title, status });
  }

  onEnd() {
    writeRawRun(this.tests);
  }
};
