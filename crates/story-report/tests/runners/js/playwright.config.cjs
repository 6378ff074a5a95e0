module.exports = { testMatch: "*.spec.cjs", reporter: [["list"], ["./playwright-reporter.cjs"]] };
