import { type Simulated, simulated } from './simulated/options';

/** A real HDFS. `url` is `webhdfs://host:port`, or `swebhdfs://host:port` for TLS. */
export interface WebHdfsChoice {
  readonly url: string;
}

/** What `hdfs:///` means. */
export type FileSystemChoice = Simulated | WebHdfsChoice | string;

let chosen: Simulated | WebHdfsChoice = simulated();

export function chosenFileSystem(): Simulated | WebHdfsChoice {
  return chosen;
}

export function chooseFileSystem(choice: Simulated | WebHdfsChoice): void {
  chosen = choice;
}
