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
    return (
      proxyAddress.all(request, trustsProxy).findLast((address) => address && ipaddr.isValid(address)) ?? null
    );
  };
