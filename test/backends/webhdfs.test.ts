// Failures that a healthy cluster will not show. The replies follow Hadoop's WebHDFS manual; test/cluster has the real one.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { configure, dfs, simulated } from 'tsmr';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fileSystemOf } from '#dist/src/storage/registry';
import { scratchFolder, writeFile } from '../support/files';

const TOKEN = 'HAAEcm9vdARy-b290_AIoB';
const FILE = { pathSuffix: '', type: 'FILE', length: 5, modificationTime: 0, blockSize: 1024, permission: '644' };

const json = (response, status, body) => response.writeHead(status).end(JSON.stringify(body));
const refuse = (response, status, exception, message) =>
  json(response, status, { RemoteException: { exception, message } });

/** A server on loopback that is made the configured file system. Returns its origin and the URLs that it was sent. */
async function serve(answer, settings = {}, tls = null) {
  const seen = [];
  const server = (tls ? createSecureServer : createServer)(tls ?? {}, (request, response) => {
    const url = new URL(request.url, `http${tls ? 's' : ''}://${request.headers.host}`);
    answer(url.searchParams.get('op'), response, seen.push(url), url);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `${tls ? 's' : ''}webhdfs://127.0.0.1:${server.address().port}`;
  configure({ fileSystem: { url: origin, ...settings } });
  onTestFinished(() => {
    configure({ fileSystem: simulated() });
    server.close().closeAllConnections();
  });
  return { origin, seen };
}

describe('WebHDFS', () => {
  it('reads on after a NameNode in safe mode and a DataNode that hangs up', async () => {
    let opens = 0;
    await serve((op, response, count, url) => {
      if (count === 1) refuse(response, 403, 'RetriableException', 'Name node is in safe mode.');
      else if (op === 'GETFILESTATUS') json(response, 200, { FileStatus: FILE });
      else if (op === 'OPEN') response.writeHead(307, { location: `${url.origin}/datanode` }).end();
      else if (++opens === 1) response.writeHead(200, { 'content-length': 5 }).write('he', () => response.destroy());
      else response.end('hello');
    });
    expect(Buffer.from(await dfs.read('/a')).toString()).toBe('hello');
    expect(opens).toBe(2);
  });

  it('does not append twice when the answer is lost', async () => {
    let appends = 0;
    await serve((op, response, _, url) => {
      if (op === 'GETFILESTATUS') json(response, 200, { FileStatus: FILE });
      else if (op === 'APPEND') response.writeHead(307, { location: `${url.origin}/datanode` }).end();
      else if (op === 'TRUNCATE') json(response, 200, { boolean: true });
      else response.destroy(void appends++);
    });
    await expect(dfs.append('/a', 'more')).rejects.toThrow(/Cannot reach .* every DataNode/);
    expect(appends).toBe(1);
  });

  it('takes `false` for a failure', async () => {
    const { origin } = await serve((_, response) => json(response, 200, { boolean: false }));
    await expect(fileSystemOf(origin).makeFolder(`${origin}/a`)).rejects.toThrow('refused MKDIRS');
  });

  it('stops when a listing makes no progress', async () => {
    const partialListing = { FileStatuses: { FileStatus: [{ ...FILE, pathSuffix: 'a' }] } };
    const { origin } = await serve((_, response) =>
      json(response, 200, { DirectoryListing: { partialListing, remainingEntries: 1 } }),
    );
    await expect(fileSystemOf(origin).list(`${origin}/`)).rejects.toThrow('again and again');
  });

  it.each([
    [
      'a standby NameNode',
      (response) => refuse(response, 403, 'StandbyException', 'In state standby'),
      /active NameNode/,
    ],
    ['a demand for Kerberos', (response) => response.writeHead(401).end('<html>'), /`tokenFile`/],
    ['another web server', (response) => response.writeHead(404).end('<html>'), /NameNode's web port/],
    ['a page that is no JSON', (response) => response.end('<html>'), /does not answer as WebHDFS/],
    ['JSON of another kind', (response) => response.end('{"ok":true}'), /does not answer as WebHDFS/],
  ])('names the way out for %s', async (_, reply, advice) => {
    await serve((_, response) => reply(response));
    await expect(dfs.stat('/a')).rejects.toThrow(advice);
  });

  it.each([
    ['quotes the URL', (response, url) => refuse(response, 400, 'IllegalArgumentException', `Bad request ${url}`)],
    ['quotes the token', (response) => refuse(response, 403, 'InvalidToken', `token (${TOKEN}) has expired`)],
    ['redirects to nonsense', (response, url) => response.writeHead(307, { location: `::${url.search}` }).end()],
    ['speaks no HTTP', (response, url) => response.socket.end(`what is ${url}\r\n`)],
  ])('sends the token but never shows it when the server %s', async (_, reply) => {
    const { seen } = await serve((_, response, __, url) => reply(response, url), {
      tokenFile: writeFile('token', `${TOKEN}\n`),
    });
    const error = await dfs.stat('/a').catch((thrown) => thrown);
    expect(Object.fromEntries(seen[0].searchParams)).toEqual({ op: 'GETFILESTATUS', delegation: TOKEN });
    expect(error.name).toBe('TsmrError');
    expect(inspect([error, configure()], { depth: null, showHidden: true })).not.toContain(TOKEN);
  });

  it('sends the token to the configured cluster alone', async () => {
    const missing = (_, response) => refuse(response, 404, 'FileNotFoundException', 'No such file');
    const other = await serve(missing);
    await serve(missing, { tokenFile: writeFile('token', TOKEN) });
    expect(await dfs.exists(`${other.origin}/a`)).toBe(false);
    expect([...other.seen[0].searchParams.keys()]).toEqual(['op', 'user.name']);
  });
});

describe.skipIf(spawnSync('openssl', ['version']).status !== 0)('WebHDFS over HTTPS', () => {
  function certificateFor(host) {
    const folder = scratchFolder();
    const [key, caFile] = ['key.pem', 'certificate.pem'].map((name) => join(folder, name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=stand-in'.split(' ');
    execFileSync('openssl', [...request, '-addext', `subjectAltName=${host}`, '-keyout', key, '-out', caFile], {
      stdio: 'ignore',
    });
    return { caFile, tls: { key: readFileSync(key), cert: readFileSync(caFile) } };
  }
  const fileAt = (dataNode) => (op, response, _, url) => {
    if (op === 'GETFILESTATUS') json(response, 200, { FileStatus: FILE });
    else if (op === 'OPEN') response.writeHead(307, { location: `${dataNode ?? url.origin}/datanode` }).end();
    else response.end('hello');
  };

  it('reads once the authority is named, and sends nothing before', async () => {
    const { caFile, tls } = certificateFor('IP:127.0.0.1');
    const { origin, seen } = await serve(fileAt(), {}, tls);
    await expect(dfs.cat('/a')).rejects.toThrow('Set `caFile`');
    expect(seen).toEqual([]);
    configure({ fileSystem: { url: origin, caFile } });
    expect(await dfs.cat('/a')).toBe('hello');
  });

  it("refuses another host's certificate", async () => {
    const { caFile, tls } = certificateFor('DNS:namenode.example');
    const { seen } = await serve(fileAt(), { caFile }, tls);
    await expect(dfs.cat('/a')).rejects.toThrow(/does not match certificate.*Use a host name/);
    expect(seen).toEqual([]);
  });

  it('follows no redirect to plain HTTP', async () => {
    const { caFile, tls } = certificateFor('IP:127.0.0.1');
    const plain = await serve(fileAt());
    await serve(fileAt(plain.origin.replace('webhdfs', 'http')), { caFile }, tls);
    await expect(dfs.cat('/a')).rejects.toThrow('not https://');
    expect(plain.seen).toEqual([]);
  });
});
