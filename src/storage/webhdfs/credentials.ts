import { readFileSync } from 'node:fs';
import { onDisk } from '../errors';
import { resolvePath } from '../paths';
import { userName } from '../user';

/** How to sign in to a real HDFS. A token is named by its file, so that it is never typed into a notebook. */
export interface WebHdfsSettings {
  /** For a cluster without Kerberos. By default `HADOOP_USER_NAME`, or the login name. */
  readonly user?: string;
  /** A file that holds a delegation token in its URL form. It is read again for each request. */
  readonly tokenFile?: string;
  /** A PEM file of the authority that signed the cluster's HTTPS certificates, if the system does not know it. */
  readonly caFile?: string;
}

export interface Credentials {
  readonly user: string;
  readonly token?: string;
  readonly ca?: string;
}

const settingsByOrigin = new Map<string, WebHdfsSettings>();
let adopted: Record<string, Credentials> = {};

function textOf(file: string | undefined): string | undefined {
  return file && onDisk('read', file, () => readFileSync(resolvePath(file), 'utf8').trim());
}

export function useSettings(origin: string, settings: WebHdfsSettings): void {
  settingsByOrigin.set(origin, settings);
}

export function credentialsOf(origin: string): Credentials {
  if (origin in adopted) return adopted[origin];
  const { user, tokenFile, caFile } = settingsByOrigin.get(origin) ?? {};
  return {
    user: user ?? userName(),
    token: textOf(tokenFile),
    ca: textOf(caFile),
  };
}

/** A task on another machine has neither the user's name nor the user's files, so it is handed what they hold. */
export function adoptCredentials(byOrigin: Record<string, Credentials>): void {
  adopted = byOrigin;
}
