import { userInfo } from 'node:os';

export const SUPERGROUP = 'supergroup';

let name: string | undefined;

/** As in Hadoop without security, `HADOOP_USER_NAME` comes before the login name. */
export function userName(): string {
  try {
    name ??= userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    name = String(process.getuid?.());
  }
  return process.env.HADOOP_USER_NAME || name;
}
