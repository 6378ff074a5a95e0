/**
 * The path of the binary, which the package manager installed as an optional dependency.
 * @returns {string}
 */
exports.findBinary = () => {
  if (process.env.STORYBOOK_MCP_BINARY) return process.env.STORYBOOK_MCP_BINARY;
  const name = `storybook-mcp-rs-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/storybook-mcp${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    throw new Error(
      `The package ${name} is not installed. Install again with optional dependencies; ` +
        'on a platform that has no such package, build the binary with cargo and name it in STORYBOOK_MCP_BINARY.',
    );
  }
};
