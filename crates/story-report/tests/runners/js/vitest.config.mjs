import writeRawRun from "./raw-run.cjs";

const reporter = {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    writeRawRun(
      tests.map((test) => ({
        file: test.module.moduleId,
        suites: [test.parent.name],
        title: test.name,
        status: test.result().state,
      })),
    );
  },
};

export default { cacheDir: ".cache", test: { include: ["*.test.mjs"], reporters: ["default", reporter] } };
