import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type HadoopInstall, runTool } from './install.mts';

export const LOOPBACK = '127.0.0.1';
export const PORT_NAMES = ['nameNode', 'http', 'https', 'manager', 'scheduler', 'tracker', 'web', 'shuffle'] as const;
export type Ports = Record<(typeof PORT_NAMES)[number], number>;

/** Short-lived JVMs on a few cores start soonest with the quick compiler and the simplest collector. */
export const SMALL_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData'];

type Properties = Record<string, string | number | boolean>;

const ANY_PORT = `${LOOPBACK}:0`;
const KEY_STORE_PASSWORD = 'trial-cluster';
const CONTAINER_MB = 512;

const LOGGING = `log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
log4j.logger.org.apache.hadoop.hdfs.server.namenode.FSNamesystem.audit=WARN
`;

export function javaOptions(install: HadoopInstall): string[] {
  return [
    ...SMALL_JVM,
    `-javaagent:${install.agent}`,
    '-Djava.net.preferIPv4Stack=true',
    '--add-opens=java.base/java.lang=ALL-UNNAMED',
    '--enable-native-access=ALL-UNNAMED',
    '--sun-misc-unsafe-memory-access=allow',
  ];
}

function xml(properties: Properties): string {
  const escaped = (value: unknown): string => String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const lines = Object.entries(properties).map(
    ([name, value]) => `  <property><name>${name}</name><value>${escaped(value)}</value></property>\n`,
  );
  return `<configuration>\n${lines.join('')}</configuration>\n`;
}

function hdfsSite(ports: Ports): Properties {
  return {
    'dfs.replication': 1,
    'dfs.http.policy': 'HTTP_AND_HTTPS',
    'dfs.namenode.http-address': `${LOOPBACK}:${ports.http}`,
    'dfs.namenode.https-address': `${LOOPBACK}:${ports.https}`,
    'dfs.namenode.safemode.extension': 0,
    'dfs.heartbeat.interval': 1,
    'dfs.datanode.hostname': LOOPBACK,
    'dfs.datanode.address': ANY_PORT,
    'dfs.datanode.ipc.address': ANY_PORT,
    'dfs.datanode.http.address': ANY_PORT,
    'dfs.datanode.https.address': ANY_PORT,
    // With a single DataNode there is no other to put in a pipeline.
    'dfs.client.block.write.replace-datanode-on-failure.policy': 'NEVER',
    // Low enough that a modest folder is listed in pages.
    'dfs.ls.limit': 50,
  };
}

function yarnSite(ports: Ports, classPath: string, logs: string): Properties {
  return {
    'yarn.application.classpath': classPath,
    'yarn.resourcemanager.address': `${LOOPBACK}:${ports.manager}`,
    'yarn.resourcemanager.scheduler.address': `${LOOPBACK}:${ports.scheduler}`,
    'yarn.resourcemanager.resource-tracker.address': `${LOOPBACK}:${ports.tracker}`,
    'yarn.resourcemanager.webapp.address': `${LOOPBACK}:${ports.web}`,
    'yarn.resourcemanager.admin.address': ANY_PORT,
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': 200,
    'yarn.scheduler.minimum-allocation-mb': CONTAINER_MB,
    'yarn.nodemanager.hostname': LOOPBACK,
    'yarn.nodemanager.localizer.address': ANY_PORT,
    'yarn.nodemanager.webapp.address': ANY_PORT,
    'yarn.nodemanager.aux-services': 'mapreduce_shuffle',
    // Room for the master of a job that is ending, the next job's master, and its tasks.
    'yarn.nodemanager.resource.memory-mb': 4 * CONTAINER_MB,
    'yarn.nodemanager.pmem-check-enabled': false,
    'yarn.nodemanager.vmem-check-enabled': false,
    'yarn.nodemanager.disk-health-checker.enable': false,
    'yarn.nodemanager.log-dirs': logs,
  };
}

function mapredSite(ports: Ports, classPath: string, install: HadoopInstall): Properties {
  const options = [...javaOptions(install), '-Xmx400m'].join(' ');
  return {
    'mapreduce.framework.name': 'yarn',
    'mapreduce.application.classpath': classPath,
    'mapreduce.shuffle.port': ports.shuffle,
    // There is no history server. Hadoop ignores an empty value, but not one that expands to nothing.
    'mapreduce.jobhistory.address': `\${env.TSMR_NEVER_SET:-}`,
    'mapreduce.map.memory.mb': CONTAINER_MB,
    'mapreduce.reduce.memory.mb': CONTAINER_MB,
    'mapreduce.map.java.opts': options,
    'mapreduce.reduce.java.opts': options,
    'mapreduce.client.submit.file.replication': 1,
    'yarn.app.mapreduce.am.resource.mb': CONTAINER_MB,
    'yarn.app.mapreduce.am.command-opts': options,
    'yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms': 200,
  };
}

/** A certificate for this run alone. Returns the file of its public half. */
function makeCertificate(folder: string, keyStore: string): string {
  const certificate = join(folder, 'certificate.pem');
  const store = ['-alias', 'cluster', '-keystore', keyStore, '-storepass', KEY_STORE_PASSWORD];
  const names = ['-dname', 'CN=localhost', '-ext', `san=dns:localhost,ip:${LOOPBACK}`];
  runTool('keytool', ['-genkeypair', '-keyalg', 'EC', ...names, ...store]);
  runTool('keytool', ['-exportcert', '-rfc', '-file', certificate, ...store]);
  return certificate;
}

/** Writes Hadoop's configuration into `folder`, and returns its class path and the HTTPS certificate's file. */
export function writeSettings(
  folder: string,
  ports: Ports,
  install: HadoopInstall,
): { classPath: string; certificate: string } {
  const settings = join(folder, 'settings');
  const jars = join(install.jars, '*');
  const keyStore = join(settings, 'keys.p12');
  const files: Record<string, Properties> = {
    'core-site': { 'fs.defaultFS': `hdfs://${LOOPBACK}:${ports.nameNode}`, 'hadoop.tmp.dir': join(folder, 'data') },
    'hdfs-site': hdfsSite(ports),
    'yarn-site': yarnSite(ports, jars, join(folder, 'logs')),
    'mapred-site': mapredSite(ports, jars, install),
    'capacity-scheduler': {
      'yarn.scheduler.capacity.root.queues': 'default',
      'yarn.scheduler.capacity.root.default.capacity': 100,
      'yarn.scheduler.capacity.maximum-am-resource-percent': 0.5,
    },
    'ssl-server': {
      'ssl.server.keystore.location': keyStore,
      'ssl.server.keystore.type': 'pkcs12',
      'ssl.server.keystore.password': KEY_STORE_PASSWORD,
      'ssl.server.keystore.keypassword': KEY_STORE_PASSWORD,
    },
  };
  // The jars on Maven lack HDFS's web pages, and its servers insist on folders for them.
  for (const name of ['hdfs', 'datanode', 'static']) mkdirSync(join(settings, 'webapps', name), { recursive: true });
  for (const [name, properties] of Object.entries(files)) writeFileSync(join(settings, `${name}.xml`), xml(properties));
  writeFileSync(join(settings, 'log4j.properties'), LOGGING);
  return { classPath: `${settings}:${jars}`, certificate: makeCertificate(folder, keyStore) };
}
