const { describe, test } = require("@jest/globals");

require("./scenarios.cjs")(describe, test);
