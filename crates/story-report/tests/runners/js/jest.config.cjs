module.exports = { testMatch: ["**/*.test.cjs"], transform: {}, reporters: ["default", "./jest-reporter.cjs"] };
