import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type PythonEnvironment, pythonEnvironment } from '#dist/src/common/python';
import { cachePath } from '../cache.mts';

export const SPARK_ENVIRONMENT = { name: 'spark', requirements: ['pyspark==4.3.0'] };
const COPY_DEPENDENCIES = 'org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies';
const POM = fileURLToPath(new URL('pom.xml', import.meta.url));
const AGENT_SOURCE = fileURLToPath(new URL('LoopbackOnly.java', import.meta.url));

export interface HadoopInstall {
  readonly jars: string;
  readonly streamingJar: string;
  /** The Java agent that keeps servers on loopback. */
  readonly agent: string;
}

/** Returns what the program printed. */
export function runTool(program: string, args: string[]): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (error) throw new Error(`Cannot run ${program}. The cluster needs JDK 25 and Maven 3.10 on the PATH.`);
  if (status !== 0) throw new Error(`\`${program} ${args.join(' ')}\` failed:\n${stdout}${stderr}`);
  return stdout + stderr;
}

export const installSpark = (): PythonEnvironment =>
  pythonEnvironment(cachePath('python', SPARK_ENVIRONMENT.name), SPARK_ENVIRONMENT.requirements);

function buildAgent(folder: string, agent: string): void {
  const classes = join(folder, 'agent');
  const manifest = join(folder, 'manifest.txt');
  writeFileSync(manifest, 'Premain-Class: LoopbackOnly\nCan-Redefine-Classes: true\n');
  runTool('javac', ['--release', '25', '-d', classes, AGENT_SOURCE]);
  runTool('jar', ['--create', '--file', agent, '--manifest', manifest, '-C', classes, '.']);
}

export function installHadoop(): HadoopInstall {
  const version = createHash('sha256').update(readFileSync(POM)).update(readFileSync(AGENT_SOURCE)).digest('hex');
  const folder = cachePath('hadoop', version.slice(0, 12));
  const jars = join(folder, 'jars');
  const agent = join(folder, 'loopback-only.jar');
  // The agent is made last, so an interrupted install starts over.
  if (!existsSync(agent)) {
    process.stderr.write(`Setting up Hadoop in ${folder}\n`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    runTool('mvn', ['-B', '-q', '-f', POM, COPY_DEPENDENCIES, '-DincludeScope=runtime', `-DoutputDirectory=${jars}`]);
    buildAgent(folder, agent);
  }
  const [streamingJar] = readdirSync(jars).filter((name) => name.startsWith('hadoop-streaming-'));
  return { jars, streamingJar: join(jars, streamingJar), agent };
}
