import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import proxyAddress from 'proxy-addr';
import type { Config } from './config.js';

/** Notes who is connected now, and works out the client's address only if it is asked for. */
export type AddressOf = (request: IncomingMessage) => () => string | null;

export const addressesBehind =
  (trustsProxy: Config['trustsProxy']): AddressOf =>
  ({ headers, socket: { remoteAddress } }) =>
  () => {
    // A socket forgets its peer once it closes, which would let a client that hangs up go uncounted.
    const request = { headers, socket: { remoteAddress } } as IncomingMessage;
    // Some proxies add the client's port. Falling back on a proxy's own address would lump all users together.
    const address = proxyAddress(request, trustsProxy)?.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
    return address && ipaddr.isValid(address) ? address : null;
  };
