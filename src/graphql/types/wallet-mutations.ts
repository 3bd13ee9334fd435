import type { InputFieldMap } from '@pothos/core';
import type { SourceRow } from '../../db/rows.js';
import { adjustWallet, creditWallet, updateWallet } from '../../features/wallets/wallets.js';
import type { Keyed } from '../../ledger/receipts.js';
import type { Inputs } from '../builder.js';
import { describedEnum } from '../enums.js';
import {
  idempotencyKeyInput,
  mutation,
  payloadType,
  replayedField,
  requiredReasonInput,
} from '../mutations.js';
import { adminWrite } from '../rules.js';
import { Wallet, WalletTransaction } from './refs.js';
import { currencyInput, metadataInput, ownerInput, pricePaidInput } from './shared-inputs.js';
import './wallet.js';

const CreditType = describedEnum('CreditType', 'Which part of a wallet a credit adds to.', {
  RECHARGE: 'Money that was paid for.',
  GRANT: 'A bonus, which is spent first.',
});

const WalletPayload = payloadType<Keyed>('WalletPayload', (t) => ({
  transaction: t.field({
    type: WalletTransaction,
    nullable: true,
    description: 'The change to the wallet.',
    resolve: ({ result }) => result?.entry,
  }),
  ...replayedField(t),
}));

const changeInput = (t: Inputs): InputFieldMap => ({
  ...ownerInput(t),
  ...currencyInput(t),
  ...idempotencyKeyInput(t),
  ...metadataInput(t),
  reference: t.string({ description: 'Your own reference, such as a payment or ticket number.' }),
});

mutation('creditWallet', {
  ...adminWrite,
  description: 'Adds money to a wallet. It repays any debt first.',
  useCase: creditWallet,
  batch: 'creditWallets',
  input: (t) => ({
    ...changeInput(t),
    ...pricePaidInput(t),
    amount: t.field({ type: 'Decimal', required: true, description: 'More than zero.' }),
    type: t.field({ type: CreditType, defaultValue: 'GRANT', description: 'Paid or bonus.' }),
    note: t.string({ description: 'Why, for the admin log. Users never see it.' }),
  }),
  payload: WalletPayload,
});

mutation('adjustWallet', {
  ...adminWrite,
  description: 'Corrects a wallet up or down. Down, it takes from the paid part before the bonus.',
  useCase: adjustWallet,
  input: (t) => ({
    ...changeInput(t),
    ...requiredReasonInput(t),
    amount: t.field({ type: 'Decimal', required: true, description: 'Negative to take money away.' }),
    allowDebt: t.boolean({ defaultValue: false, description: 'Whether the balance may go below zero.' }),
  }),
  payload: WalletPayload,
});

mutation('updateWallet', {
  ...adminWrite,
  description: 'Disables or enables a wallet.',
  useCase: updateWallet,
  input: (t) => ({
    ...ownerInput(t),
    ...currencyInput(t),
    ...requiredReasonInput(t),
    disabled: t.boolean({ description: 'A disabled wallet keeps its money, but is skipped when paying.' }),
  }),
  payload: payloadType<SourceRow>('UpdateWalletPayload', (t) => ({
    wallet: t.expose('result', { type: Wallet, nullable: true, description: 'The wallet.' }),
  })),
});
