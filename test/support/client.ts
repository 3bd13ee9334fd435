import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';

export const REFUSAL = 'refusal { code message field shortfall }';

export const TASK = `id status attempt currency amount entitlementAmount walletAmount debt refundedAmount
  reservedUntil simulated organization { id } payments { source resourceType amount value owner { id } }`;

export const ENTITLEMENT = `id status unit resourceType models priority remaining paidRemaining bonusRemaining frozen
  writtenOff paidAmount bonusAmount startsAt expiresAt source sourceId`;

const TASK_PAYLOAD = `task { ${TASK} } replayed`;
const WALLET_PAYLOAD = 'transaction { id type amount bonus paid balanceBefore balanceAfter } replayed';
const ENTITLEMENT_PAYLOAD = `entitlement { ${ENTITLEMENT} } replayed`;
const KEY_PAYLOAD = 'accessKey { id name role revokedAt } secret';
const PACKAGE_PAYLOAD =
  'package { key name unit resourceType paidAmount bonusAmount price priceCurrency validityDays archived purchaseEnabled }';

const REDEEM_PAYLOAD = `redemption { id status maskedCode user { id } entitlement { ${ENTITLEMENT} owner { id } issuedTo { id } } } replayed`;
export const ORDER = `id status price priceCurrency paidAmount bonusAmount refundedAmount owner { id } entitlement { ${ENTITLEMENT} }`;
const ORDER_PAYLOAD = `order { ${ORDER} } replayed`;

/** Each mutation, with what the tests read of its payload by default. */
export const SELECTIONS = {
  reserve: TASK_PAYLOAD,
  extendReservation: TASK_PAYLOAD,
  settle: TASK_PAYLOAD,
  release: TASK_PAYLOAD,
  charge: TASK_PAYLOAD,
  refund: `${TASK_PAYLOAD} refund { amount reason }`,
  creditWallet: WALLET_PAYLOAD,
  adjustWallet: WALLET_PAYLOAD,
  updateWallet: 'wallet { balance disabled }',
  grantEntitlement: ENTITLEMENT_PAYLOAD,
  updateEntitlement: ENTITLEMENT_PAYLOAD,
  createPackage: PACKAGE_PAYLOAD,
  updatePackage: PACKAGE_PAYLOAD,
  archivePackage: PACKAGE_PAYLOAD,
  saveUser: 'user { id name groups disabled signedUpAt }',
  saveOrganization: 'organization { id name fundingOrder parent { id } }',
  addMember: 'organization { id }',
  removeMember: 'organization { id }',
  updateSettings:
    'settings { fundingOrder welcomeCredit maxTaskAmount timeZone currencies defaultCurrency units resourceTypes }',
  createAccessKey: KEY_PAYLOAD,
  revokeAccessKey: KEY_PAYLOAD,
  createTenant: KEY_PAYLOAD,
  createUserToken: 'token expiresAt',
  createRedeemCodes:
    'codes { code redeemCode { id maskedCode maxUses currentUses } } batch { id count } replayed',
  updateRedeemCode: 'redeemCode { status }',
  updateCampaign: 'codeCount',
  redeem: REDEEM_PAYLOAD,
  reverseRedemption: REDEEM_PAYLOAD,
  createOrder: ORDER_PAYLOAD,
  cancelOrder: ORDER_PAYLOAD,
  confirmOrder: ORDER_PAYLOAD,
  refundOrder: ORDER_PAYLOAD,
  voidOrderRefund: ORDER_PAYLOAD,
  configureStripe: 'stripe { webhookPath hasWebhookSecret successUrl }',
  createCheckout: 'url',
  rebuildReports: 'started',
};

const inputType = (name) => `${name[0].toUpperCase()}${name.slice(1)}Input`;

export const mutationText = (name, selection = SELECTIONS[name]) =>
  `mutation ($input: ${inputType(name)}!) { ${name}(input: $input) { ${selection} ${REFUSAL} } }`;

export const org = (id) => ({ type: 'ORGANIZATION', id });
const ownerOf = (owner) => (typeof owner === 'string' ? { id: owner } : owner);
const linesOf = (cost) => (Array.isArray(cost) ? cost : [{ amount: cost }]);

/** Calls Tollbook over HTTP, with shorthands for setting up and reading accounts. */
export class Client {
  constructor(
    readonly base,
    readonly secret,
    readonly path = '/admin/graphql',
  ) {}

  get url() {
    return this.base + this.path;
  }

  as(secret, path = '/graphql') {
    return new Client(this.base, secret, path);
  }

  /** The same caller on another process. */
  at(base) {
    return new Client(base, this.secret, this.path);
  }

  post(body, headers = {}) {
    return fetch(this.url, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.secret}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  async raw(query, variables?, operationName?) {
    return (await this.post({ query, variables, operationName })).json();
  }

  async query(query, variables?) {
    const { data, errors } = await this.raw(query, variables);
    expect(errors).toBeUndefined();
    return data;
  }

  /** The one error of a request that must fail. */
  async error(query, variables?) {
    const { errors } = await this.raw(query, variables);
    expect(errors?.length).toBeGreaterThan(0);
    return { ...errors[0].extensions, message: errors[0].message };
  }

  /** The payload, refused or not. */
  async try(name, input, selection?) {
    return (await this.query(mutationText(name, selection), { input }))[name];
  }

  /** The payload of a mutation that must succeed. */
  async do(name, input, selection?) {
    const payload = await this.try(name, input, selection);
    expect(payload.refusal).toBeNull();
    return payload;
  }

  async refusal(name, input) {
    return (await this.try(name, input)).refusal;
  }

  async many(name, inputs, selection = 'replayed') {
    const single = name.replace(/Many$|s$/, '');
    const text = `mutation ($inputs: [${inputType(single)}!]!) { ${name}(inputs: $inputs) { ${selection} ${REFUSAL} } }`;
    return (await this.query(text, { inputs }))[name];
  }

  credit(owner, amount, more = {}) {
    return this.do('creditWallet', {
      owner: ownerOf(owner),
      amount,
      type: 'RECHARGE',
      idempotencyKey: randomUUID(),
      ...more,
    });
  }

  async grant(owner, paidAmount, more = {}) {
    const input = { owner: ownerOf(owner), paidAmount, idempotencyKey: randomUUID(), ...more };
    return (await this.do('grantEntitlement', input)).entitlement.id;
  }

  async organization(id, members = [], more = {}) {
    await this.do('saveOrganization', { id, ...more });
    for (const userId of members) await this.do('addMember', { organizationId: id, userId });
  }

  reserve(taskId, userId, cost, more = {}) {
    return this.try('reserve', { taskId, userId, lines: linesOf(cost), ...more });
  }

  settle(taskId, userId, cost, more = {}) {
    return this.try('settle', { taskId, userId, lines: linesOf(cost), allowDebt: false, ...more });
  }

  charge(userId, amount, more = {}) {
    return this.try('charge', { userId, amount, idempotencyKey: randomUUID(), ...more });
  }

  refund(taskId, amount?, more = {}) {
    return this.try('refund', { taskId, amount, idempotencyKey: randomUUID(), reason: 'test', ...more });
  }

  async precheck(userId, more = {}) {
    const text = `query ($input: PrecheckInput!) { precheck(input: $input) { allowed ${REFUSAL} } }`;
    return (await this.query(text, { input: { userId, ...more } })).precheck;
  }

  async account(owner, selection) {
    const { type, id } = ownerOf(owner);
    const root = type === 'ORGANIZATION' ? 'organization' : 'user';
    return (await this.query(`query ($id: ID!) { ${root}(id: $id) { ${selection} } }`, { id }))[root];
  }

  async wallet(owner) {
    const fields = 'balance bonusBalance paidBalance frozen totalCredited totalAdjusted totalSpent';
    return (await this.account(owner, `wallet { ${fields} }`)).wallet;
  }

  async balance(owner) {
    return (await this.wallet(owner)).balance;
  }

  async quota(owner, args = '') {
    const fields =
      'available reserved debt sources { source available } allowances { resourceType unit available }';
    return (await this.account(owner, `quota${args && `(${args})`} { ${fields} }`)).quota;
  }

  async pack(id, selection = ENTITLEMENT) {
    return (await this.query(`query ($id: ID!) { entitlement(id: $id) { ${selection} } }`, { id }))
      .entitlement;
  }

  async remaining(id) {
    return (await this.pack(id)).remaining;
  }

  async task(id, selection = TASK) {
    return (await this.query(`query ($id: ID!) { task(id: $id) { ${selection} } }`, { id })).task;
  }

  /** Makes codes, by default one for 10 credits, and returns them with their ids. */
  async codes(terms = {}) {
    const grant = terms.packageKey ? {} : { amount: '10', validityDays: 30 };
    const { codes } = await this.do('createRedeemCodes', {
      idempotencyKey: randomUUID(),
      expiresAt: '2999-01-01T00:00:00Z',
      ...grant,
      ...terms,
    });
    return codes.map(({ code, redeemCode }) => ({ code, id: redeemCode.id }));
  }

  redeem(code, userId?, more = {}) {
    return this.try('redeem', { code, userId, ...more });
  }

  async code(id, selection = 'status currentUses failedUses remainingUses reversedUses') {
    return (await this.query(`query ($id: ID!) { redeemCode(id: $id) { ${selection} } }`, { id })).redeemCode;
  }

  async order(terms) {
    return (await this.do('createOrder', { idempotencyKey: randomUUID(), ...terms })).order;
  }

  pay(order, more = {}) {
    return this.try('confirmOrder', {
      orderId: order.id,
      paymentId: `pay-${order.id}`,
      paid: order.price,
      priceCurrency: order.priceCurrency,
      ...more,
    });
  }

  refundOrder(order, refundId, amount?, more = {}) {
    return this.try('refundOrder', { orderId: order.id, refundId, amount, reason: 'test', ...more });
  }

  async readOrder({ id }, selection = ORDER) {
    return (await this.query(`query ($id: ID!) { order(id: $id) { ${selection} } }`, { id })).order;
  }

  async audit(args = '', selection = 'ok findings(first: 100) { nodes { kind message expected actual } }') {
    return (await this.query(`{ reconciliation${args && `(${args})`} { ${selection} } }`)).reconciliation;
  }

  /** The tenant's report, or with `owner` that account's. */
  async report(input, selection, owner?) {
    const { type, id } = ownerOf(owner ?? {});
    const report = `report(input: $input) { ${selection} }`;
    const body = owner
      ? `it: ${type === 'ORGANIZATION' ? 'organization' : 'user'}(id: "${id}") { ${report} }`
      : report;
    const data = await this.query(`query ($input: ReportInput) { ${body} }`, { input });
    return (data.it ?? data).report;
  }

  async rows(input, fields, owner?) {
    return (await this.report(input, `rows { ${fields} }`, owner)).rows;
  }

  async finance(period, selection) {
    const text = `query ($from: DateTime, $to: DateTime) { finance(from: $from, to: $to) { ${selection} } }`;
    return (await this.query(text, period)).finance;
  }

  download(file, init = {}) {
    return fetch(`${this.base}/admin/export/${file}`, {
      headers: { authorization: `Bearer ${this.secret}` },
      ...init,
    });
  }

  /** The rows of an export as JSON Lines. */
  async exported(name, query = '') {
    const response = await this.download(`${name}.jsonl?${query}`);
    const text = await response.text();
    expect(response.status, text).toBe(200);
    return text
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  async key(role) {
    const { secret } = await this.do('createAccessKey', { name: role, role });
    return this.as(secret, role === 'GATEWAY' ? '/graphql' : '/admin/graphql');
  }

  async user(userId, more = {}) {
    return this.as((await this.do('createUserToken', { userId, ...more })).token);
  }

  async newTenant() {
    return this.as((await this.do('createTenant', { key: randomUUID() })).secret, '/admin/graphql');
  }
}
