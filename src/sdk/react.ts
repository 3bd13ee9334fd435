'use client';

import { useEffect, useState } from 'react';
import type { Tollbook } from './client.js';
import type { RefusedError } from './errors.js';
import type { QuotaFragment, WatchBalanceSubscriptionVariables } from './generated.js';

export interface Balance {
  /** Null until the first has come. */
  quota: QuotaFragment | null;
  /** False while it connects or reconnects, when `quota` may be out of date. */
  live: boolean;
  /** Set once the watch has ended for good. */
  error: RefusedError | null;
}

const CONNECTING: Balance = { quota: null, live: false, error: null };

/** A user's quota, kept up to date. Make the client once, not in each render. */
export function useBalance(tollbook: Tollbook, scope: WatchBalanceSubscriptionVariables = {}): Balance {
  const scopeKey = JSON.stringify(scope);
  const [state, setState] = useState({ tollbook, scopeKey, balance: CONNECTING });

  useEffect(() => {
    let balance = CONNECTING;
    const update = (change: Partial<Balance>): void => {
      balance = { ...balance, ...change };
      setState({ tollbook, scopeKey, balance });
    };
    update({});
    return tollbook.watchBalance(JSON.parse(scopeKey), {
      onChange: (quota) => update({ quota, live: true }),
      onDisconnect: () => update({ live: false }),
      onError: (error) => update({ error, live: false }),
    });
  }, [tollbook, scopeKey]);

  // Not even one render may show another user's balance.
  return state.tollbook === tollbook && state.scopeKey === scopeKey ? state.balance : CONNECTING;
}
