#!/usr/bin/env node
const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { findBinary } = require('./binary.cjs');

// What the binary itself exits with when it cannot run.
const COULD_NOT_RUN = 2;

process.on('uncaughtException', (error) => {
  console.error(`error: ${error.message}`);
  process.exit(COULD_NOT_RUN);
});

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill('SIGTERM'));
}
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
