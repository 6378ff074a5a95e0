const assert = require("node:assert");
const fs = require("node:fs");

module.exports = function declareScenarios(describe, test) {
  const scenario = (title, name, check) =>
    test(title, () => {
      fs.appendFileSync("ran", `${name}\n`);
      check?.();
    });
  describe("Cart", () => {
    scenario("-Total (20%) is $12.00 | [tax]?", "tax", () => assert.ok(fs.existsSync("fixed")));
    scenario("adds an item", "add");
    scenario("A guest adds an item", "guest");
    scenario("adds an item twice", "twice");
  });
};
