const { test } = require("@playwright/test");

const describe = (title, body) => test.describe(title, { tag: "@shop" }, body);
require("./scenarios.cjs")(describe, (title, body) => test(title, { tag: "@smoke" }, body));
