import { errors, jwtVerify, SignJWT } from 'jose';
import type { AccountId } from '../../core/account-id.js';
import type { Secrets } from './secrets.js';

/** Tells a token from an access key. */
export const TOKEN_PREFIX = 'tbt_';

export type Claims =
  | { kind: 'user'; tenantId: number; userId: AccountId; accessKeyId: string | null }
  /** The command line, which acts as an admin of the named tenant, or else of the first. */
  | { kind: 'operator'; tenantKey: string | null };

export async function signToken(secrets: Secrets, claims: Claims, expiresAt: Date): Promise<string> {
  const jwt = new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).setExpirationTime(expiresAt);
  return TOKEN_PREFIX + (await jwt.sign(secrets.tokenKey));
}

/** Null for a token that is forged, damaged or lapsed. */
export async function verifyToken(
  secrets: Secrets,
  token: string,
  now: Date,
): Promise<{ claims: Claims; expiresAt: Date } | null> {
  try {
    const { payload } = await jwtVerify<Claims>(token.slice(TOKEN_PREFIX.length), secrets.tokenKey, {
      algorithms: ['HS256'],
      currentDate: now,
    });
    return { claims: payload, expiresAt: new Date((payload.exp ?? 0) * 1000) };
  } catch (error) {
    if (error instanceof errors.JOSEError) return null;
    throw error;
  }
}
