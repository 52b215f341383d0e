import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { javaOptions, LOOPBACK, PORT_NAMES, type Ports, writeSettings } from './hadoop-settings.mts';
import { type HadoopInstall, runTool } from './install.mts';

const START_SECONDS = 300;
const STOP_MS = 20_000;
const DAEMONS = {
  namenode: 'org.apache.hadoop.hdfs.server.namenode.NameNode',
  datanode: 'org.apache.hadoop.hdfs.server.datanode.DataNode',
  resourcemanager: 'org.apache.hadoop.yarn.server.resourcemanager.ResourceManager',
  nodemanager: 'org.apache.hadoop.yarn.server.nodemanager.NodeManager',
};

/** How to reach a running trial cluster. Plain data. */
export interface HadoopCluster {
  readonly webHdfs: string;
  readonly secureWebHdfs: string;
  /** The file of the certificate that `secureWebHdfs` shows. */
  readonly certificate: string;
  /** The ResourceManager's page. */
  readonly yarn: string;
  /** Stands for `bin/hadoop`. */
  readonly command: string;
  readonly streamingJar: string;
  readonly logs: string;
  /** The process ids of the four servers. */
  readonly daemons: number[];
}

async function freePorts(): Promise<Ports> {
  const servers = PORT_NAMES.map(() => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = PORT_NAMES.map((name, index) => [name, (servers[index].address() as AddressInfo).port]);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return Object.fromEntries(ports);
}

/** Hadoop's shell scripts are not published to Maven. Like them, this one only picks the class for Java to run. */
function writeCommand(path: string, java: string[]): void {
  const quoted = java.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  const script = `#!/bin/sh
case "$1" in
  fs) class=org.apache.hadoop.fs.FsShell ;;
  jar) class=org.apache.hadoop.util.RunJar ;;
  *) class="$1" ;;
esac
shift
exec java ${quoted} "$class" "$@"
`;
  writeFileSync(path, script, { mode: 0o755 });
}

const isRunning = (daemon: ChildProcess): boolean => daemon.exitCode === null && daemon.signalCode === null;

async function answers(url: string, sign: RegExp): Promise<boolean> {
  try {
    return sign.test(await (await fetch(url, { signal: AbortSignal.timeout(10_000) })).text());
  } catch {
    return false;
  }
}

async function stopDaemon(daemon: ChildProcess, signal: NodeJS.Signals): Promise<void> {
  if (!isRunning(daemon)) return;
  const timer = setTimeout(() => daemon.kill('SIGKILL'), STOP_MS);
  daemon.kill(signal);
  await once(daemon, 'exit');
  clearTimeout(timer);
}

/** An empty HDFS, and YARN, as four processes on loopback. `stop` ends them and removes their data. */
export async function startHadoop(install: HadoopInstall): Promise<{ cluster: HadoopCluster; stop(): Promise<void> }> {
  const ports = await freePorts();
  const folder = mkdtempSync(join(tmpdir(), 'tsmr-cluster-'));
  const { classPath, certificate } = writeSettings(folder, ports, install);
  const cluster: HadoopCluster = {
    webHdfs: `webhdfs://${LOOPBACK}:${ports.http}`,
    secureWebHdfs: `swebhdfs://${LOOPBACK}:${ports.https}`,
    certificate,
    yarn: `http://${LOOPBACK}:${ports.web}`,
    command: join(folder, 'hadoop'),
    streamingJar: install.streamingJar,
    logs: join(folder, 'logs'),
    daemons: [],
  };
  mkdirSync(cluster.logs);
  const java = [...javaOptions(install), '-Xmx512m', `-Dhadoop.log.dir=${cluster.logs}`, '-cp', classPath];
  writeCommand(cluster.command, java);
  runTool(cluster.command, [DAEMONS.namenode, '-format', '-nonInteractive']);

  // Containers are started with $JAVA_HOME/bin/java, and find `node` on the NodeManager's PATH.
  const javaHome = /java\.home = (.*)/.exec(runTool('java', ['-XshowSettings:properties', '-version']))?.[1];
  const env = { ...process.env, JAVA_HOME: javaHome, PATH: `${dirname(process.execPath)}:${process.env.PATH}` };
  const daemons = Object.entries(DAEMONS).map(([name, mainClass]) => {
    const log = join(cluster.logs, `${name}.log`);
    const output = openSync(log, 'w');
    const child = spawn(cluster.command, [mainClass], { cwd: folder, env, stdio: ['ignore', output, output] });
    closeSync(output);
    cluster.daemons.push(child.pid as number);
    return { name, log, child };
  });
  const killAll = (): void => {
    for (const { child } of daemons) child.kill();
  };
  process.once('exit', killAll);
  const stop = async (): Promise<void> => {
    // The NodeManager goes first and gently, so that it ends its containers.
    for (const { name, child } of daemons.toReversed()) {
      await stopDaemon(child, name === 'nodemanager' ? 'SIGTERM' : 'SIGKILL');
    }
    process.off('exit', killAll);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };

  const state = `http://${LOOPBACK}:${ports.http}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState`;
  const isReady = async (): Promise<boolean> =>
    (await answers(state, /"NumLiveDataNodes" : 1/)) &&
    (await answers(state, /"CapacityRemaining" : [1-9]/)) &&
    (await answers(`${cluster.yarn}/jmx?qry=Hadoop:service=ResourceManager,name=ClusterMetrics`, /"NumActiveNMs" : 1/));
  for (const deadline = Date.now() + START_SECONDS * 1000; !(await isReady()); await sleep(300)) {
    const ended = daemons.filter(({ child }) => !isRunning(child));
    if (ended.length === 0 && Date.now() < deadline) continue;
    const shown = ended.length > 0 ? ended : daemons;
    const tails = shown.map(({ name, log }) => `--- ${name}\n${readFileSync(log, 'utf8').slice(-4000)}`);
    await stop();
    throw new Error(`Hadoop did not start.\n${tails.join('\n')}`);
  }
  return { cluster, stop };
}
