// Each entry point loads this first: npm only warns of an old Node, and a cluster's workers have their own.
const LEAST_MAJOR = 26;

if (Number.parseInt(process.versions.node, 10) < LEAST_MAJOR) {
  throw new Error(`tsmr needs Node ${LEAST_MAJOR} or later, but ${process.execPath} is ${process.version}.`);
}
