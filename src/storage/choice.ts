import { badOption } from '../common/options';
import { type Simulated, simulated } from './simulated/options';
import type { WebHdfsSettings } from './webhdfs/credentials';

/** A real HDFS. */
export interface WebHdfsChoice extends WebHdfsSettings {
  /** `webhdfs://host:port`, or `swebhdfs://host:port` for HTTPS. */
  readonly url: string;
}

/** What `hdfs:///` means. */
export type FileSystemChoice = Simulated | WebHdfsChoice | string;

let chosen: Simulated | WebHdfsChoice | undefined;

/** The environment's credentials go only to the cluster that is chosen, never to any host that a path names. */
export function webHdfsChoice(choice: WebHdfsChoice | string, source: string): WebHdfsChoice {
  const given = typeof choice === 'string' ? { url: choice } : choice;
  const url = /^(s?webhdfs:\/\/[^/@]+)\/?$/.exec(given?.url)?.[1];
  if (!url) {
    const shown = typeof given?.url === 'string' ? given.url.replace(/\/\/.*@/s, '//') : choice;
    throw badOption(source, shown, "simulated() or an address such as 'webhdfs://namenode:9870'");
  }
  const { TSMR_TOKEN_FILE, TSMR_CA_FILE } = process.env;
  return { tokenFile: TSMR_TOKEN_FILE || undefined, caFile: TSMR_CA_FILE || undefined, ...given, url };
}

export function chosenFileSystem(): Simulated | WebHdfsChoice {
  const url = process.env.TSMR_FILE_SYSTEM;
  chosen ??= url ? webHdfsChoice(url, 'TSMR_FILE_SYSTEM') : simulated();
  return chosen;
}

/** `undefined` restores the default. */
export function chooseFileSystem(choice: Simulated | WebHdfsChoice | undefined): void {
  chosen = choice;
}
