-- Ids are exact, so they compare as bytes (COLLATE "C"), whatever the locale of the database.

CREATE TYPE "key_role" AS ENUM ('ADMIN', 'AUDITOR', 'GATEWAY');

CREATE TYPE "owner_type" AS ENUM ('USER', 'ORGANIZATION');

CREATE TYPE "member_role" AS ENUM ('MEMBER', 'MANAGER');

CREATE TYPE "source_kind" AS ENUM ('WALLET', 'ENTITLEMENT');

CREATE TYPE "entitlement_origin" AS ENUM ('ORDER', 'REDEEM_CODE', 'ADMIN_GRANT', 'CAMPAIGN', 'MIGRATION', 'REFUND');

CREATE TYPE "entry_type" AS ENUM ('RECHARGE', 'GRANT', 'ADMIN_ADJUST', 'TASK_BILLING', 'REFUND', 'RESERVE', 'RELEASE', 'EXPIRE', 'RESTORE', 'REVERSAL');

CREATE TYPE "task_status" AS ENUM ('RESERVED', 'SETTLED', 'RELEASED', 'TIMED_OUT');

CREATE TYPE "reservation_status" AS ENUM ('RESERVED', 'SETTLED', 'RELEASED');

CREATE TYPE "redemption_status" AS ENUM ('GRANTED', 'FAILED', 'REVERSED');

CREATE TYPE "payment_provider" AS ENUM ('MANUAL', 'STRIPE');

CREATE TYPE "order_state" AS ENUM ('PENDING', 'PAID', 'CANCELED', 'REFUNDED');

CREATE TYPE "order_refund_kind" AS ENUM ('REFUND', 'CHARGEBACK');

CREATE TABLE "installation" (
    "id" INTEGER NOT NULL,
    "secret_check" TEXT NOT NULL,

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "jobs" (
    "name" TEXT NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "jobs_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "tenants" (
    "id" INTEGER NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "name" TEXT,
    "funding_order" TEXT[] NOT NULL,
    "welcome_credit" DECIMAL(27,9) NOT NULL,
    "max_task_amount" DECIMAL(27,9) NOT NULL,
    "time_zone" TEXT NOT NULL,
    "currencies" TEXT[] NOT NULL,
    "units" TEXT[] NOT NULL,
    "resource_types" TEXT[] NOT NULL,
    "price_currency" TEXT NOT NULL,
    "credit_price" DECIMAL(27,9),
    "min_recharge" DECIMAL(27,9) NOT NULL,
    "max_recharge" DECIMAL(27,9) NOT NULL,
    "bonus_tiers" JSON NOT NULL,
    "order_ttl_seconds" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tenants_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "access_keys" (
    "tenant_id" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "role" "key_role" NOT NULL,
    "secret_hash" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "access_keys_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "admin_actions" (
    "tenant_id" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "access_key_id" BIGINT,
    "action" TEXT NOT NULL,
    "target" TEXT COLLATE "C",
    "reason" TEXT,
    "input" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "admin_actions_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "accounts" (
    "tenant_id" INTEGER NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "type" "owner_type" NOT NULL,
    "name" TEXT,
    "parent_id" TEXT COLLATE "C",
    "funding_order" TEXT[] NOT NULL,
    "groups" TEXT[] NOT NULL,
    "disabled" BOOLEAN NOT NULL,
    "funded" BOOLEAN NOT NULL,
    "signed_up_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "accounts_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "memberships" (
    "tenant_id" INTEGER NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "organization_id" TEXT COLLATE "C" NOT NULL,
    "id" BIGINT NOT NULL,
    "role" "member_role" NOT NULL,
    "can_spend" BOOLEAN NOT NULL,
    "spends_until" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("tenant_id","user_id","organization_id")
);

CREATE TABLE "packages" (
    "tenant_id" INTEGER NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "id" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT,
    "resource_type" TEXT,
    "unit" TEXT NOT NULL,
    "models" TEXT[] NOT NULL,
    "paid_amount" DECIMAL(27,9) NOT NULL,
    "bonus_amount" DECIMAL(27,9) NOT NULL,
    "price" DECIMAL(27,9),
    "price_currency" TEXT,
    "priority" INTEGER NOT NULL,
    "validity_days" INTEGER,
    "membership_validity_days" INTEGER,
    "members_can_spend" BOOLEAN NOT NULL,
    "owner_scope" "owner_type" NOT NULL,
    "organization_id" TEXT COLLATE "C",
    "purchase_enabled" BOOLEAN NOT NULL,
    "redeem_enabled" BOOLEAN NOT NULL,
    "stackable" BOOLEAN NOT NULL,
    "archived" BOOLEAN NOT NULL,
    "metadata" JSON,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "packages_pkey" PRIMARY KEY ("tenant_id","key")
);

CREATE TABLE "sources" (
    "tenant_id" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "account_id" TEXT COLLATE "C" NOT NULL,
    "kind" "source_kind" NOT NULL,
    "unit" TEXT NOT NULL,
    "bonus" DECIMAL(27,9) NOT NULL,
    "paid" DECIMAL(27,9) NOT NULL,
    "frozen" DECIMAL(27,9) NOT NULL,
    "frozen_bonus" DECIMAL(27,9) NOT NULL,
    "sequence" BIGINT NOT NULL,
    "disabled" BOOLEAN NOT NULL,
    "live" BOOLEAN NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "total_credited" DECIMAL(27,9) NOT NULL,
    "total_adjusted" DECIMAL(27,9) NOT NULL,
    "total_spent" DECIMAL(27,9) NOT NULL,
    "resource_type" TEXT,
    "models" TEXT[] NOT NULL,
    "priority" INTEGER NOT NULL,
    "starts_at" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3),
    "bonus_amount" DECIMAL(27,9) NOT NULL,
    "paid_amount" DECIMAL(27,9) NOT NULL,
    "bonus_written_off" DECIMAL(27,9) NOT NULL,
    "paid_written_off" DECIMAL(27,9) NOT NULL,
    "owed" DECIMAL(27,9) NOT NULL,
    "package_key" TEXT COLLATE "C",
    "origin" "entitlement_origin",
    "origin_id" TEXT,
    "origin_name" TEXT,
    "issued_to_id" TEXT COLLATE "C",

    CONSTRAINT "sources_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "entries" (
    "tenant_id" INTEGER NOT NULL,
    "type" "entry_type" NOT NULL,
    "source_id" BIGINT NOT NULL,
    "sequence" BIGINT NOT NULL,
    "id" BIGINT NOT NULL,
    "task_id" BIGINT,
    "order_id" BIGINT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "lapsed_at" TIMESTAMPTZ(3),
    "kind" "source_kind" NOT NULL,
    "account_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C",
    "bonus_before" DECIMAL(27,9) NOT NULL,
    "paid_before" DECIMAL(27,9) NOT NULL,
    "bonus_after" DECIMAL(27,9) NOT NULL,
    "paid_after" DECIMAL(27,9) NOT NULL,
    "frozen_bonus" DECIMAL(27,9),
    "frozen_paid" DECIMAL(27,9),
    "value" DECIMAL(27,9),
    "bonus_value" DECIMAL(27,9),
    "debt_value" DECIMAL(27,9),
    "resource_type" TEXT,
    "price_paid" DECIMAL(27,9),
    "price_currency" TEXT,
    "idempotency_key" TEXT,
    "reference" TEXT,
    "note" TEXT,
    "metadata" JSON,

    CONSTRAINT "entries_pkey" PRIMARY KEY ("tenant_id","source_id","sequence")
);

CREATE TABLE "tasks" (
    "tenant_id" INTEGER NOT NULL,
    "status" "task_status" NOT NULL,
    "id" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "settled_at" TIMESTAMPTZ(3),
    "reserved_at" TIMESTAMPTZ(3),
    "reserved_until" TIMESTAMPTZ(3),
    "released_at" TIMESTAMPTZ(3),
    "response_started_at" TIMESTAMPTZ(3),
    "response_finished_at" TIMESTAMPTZ(3),
    "attempt" INTEGER NOT NULL,
    "simulated" BOOLEAN NOT NULL,
    "payer_named" BOOLEAN NOT NULL,
    "organization_paid" BOOLEAN NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "organization_id" TEXT COLLATE "C",
    "currency" TEXT NOT NULL,
    "lines" JSON NOT NULL,
    "entitlement_amount" DECIMAL(27,9) NOT NULL,
    "wallet_amount" DECIMAL(27,9) NOT NULL,
    "debt" DECIMAL(27,9) NOT NULL,
    "refunded_amount" DECIMAL(27,9) NOT NULL,
    "reserved_amount" DECIMAL(27,9) NOT NULL,
    "request_id" TEXT COLLATE "C",
    "api_key_id" TEXT COLLATE "C",
    "api_key_name" TEXT,
    "requested_model" TEXT COLLATE "C",
    "resolved_model" TEXT COLLATE "C",
    "provider" TEXT,
    "reference" TEXT,
    "note" TEXT,
    "release_reason" TEXT,
    "usage" JSON,
    "metrics" JSON,
    "metadata" JSON,
    "simulated_payments" JSON,

    CONSTRAINT "tasks_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "reservations" (
    "tenant_id" INTEGER NOT NULL,
    "status" "reservation_status" NOT NULL,
    "id" BIGINT NOT NULL,
    "source_id" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "attempt" INTEGER NOT NULL,
    "kind" "source_kind" NOT NULL,
    "task_key" TEXT COLLATE "C" NOT NULL,
    "account_id" TEXT COLLATE "C" NOT NULL,
    "unit" TEXT NOT NULL,
    "bonus" DECIMAL(27,9) NOT NULL,
    "paid" DECIMAL(27,9) NOT NULL,
    "value" DECIMAL(27,9) NOT NULL,

    CONSTRAINT "reservations_pkey" PRIMARY KEY ("tenant_id","task_key","id")
);

CREATE TABLE "refunds" (
    "tenant_id" INTEGER NOT NULL,
    "task_key" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "id" BIGINT NOT NULL,
    "amount" DECIMAL(27,9) NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "organization_id" TEXT COLLATE "C",
    "api_key_id" TEXT COLLATE "C",
    "whole" BOOLEAN NOT NULL,
    "resource_type" TEXT,
    "reason" TEXT NOT NULL,
    "shares" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "refunds_pkey" PRIMARY KEY ("tenant_id","task_key","key")
);

CREATE TABLE "receipts" (
    "tenant_id" INTEGER NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "meaning" TEXT NOT NULL,
    "source_id" BIGINT NOT NULL,
    "sequence" BIGINT NOT NULL,

    CONSTRAINT "receipts_pkey" PRIMARY KEY ("tenant_id","key")
);

CREATE TABLE "code_batches" (
    "tenant_id" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "meaning" TEXT NOT NULL,
    "campaign" TEXT COLLATE "C",
    "count" INTEGER NOT NULL,
    "seed" TEXT,
    "package_key" TEXT COLLATE "C",
    "amount" DECIMAL(27,9),
    "unit" TEXT,
    "resource_type" TEXT,
    "validity_days" INTEGER,
    "price_paid" DECIMAL(27,9),
    "price_currency" TEXT,
    "max_uses" INTEGER NOT NULL,
    "per_user_limit" INTEGER NOT NULL,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "groups" TEXT[] NOT NULL,
    "organization_ids" TEXT[] NOT NULL,
    "channels" TEXT[] NOT NULL,
    "signed_up_within_days" INTEGER,
    "disabled" BOOLEAN NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "code_batches_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "redeem_codes" (
    "tenant_id" INTEGER NOT NULL,
    "current_uses" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "batch_id" BIGINT NOT NULL,
    "failed_uses" INTEGER NOT NULL,
    "reversed_uses" INTEGER NOT NULL,
    "last_used_at" TIMESTAMPTZ(3),
    "deleted_at" TIMESTAMPTZ(3),
    "disabled" BOOLEAN NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "mask" TEXT NOT NULL,

    CONSTRAINT "redeem_codes_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "redemptions" (
    "tenant_id" INTEGER NOT NULL,
    "status" "redemption_status" NOT NULL,
    "id" BIGINT NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "code_id" BIGINT,
    "mask" TEXT NOT NULL,
    "failure" TEXT,
    "claim" TEXT COLLATE "C",
    "key" TEXT COLLATE "C",
    "entitlement_id" BIGINT,
    "membership_organization_id" TEXT,
    "membership_days" INTEGER,
    "membership_ends_at" TIMESTAMPTZ(3),
    "members_can_spend" BOOLEAN NOT NULL,
    "channel" TEXT,
    "client_ip" TEXT,
    "redeemed_at" TIMESTAMPTZ(3) NOT NULL,
    "reversed_at" TIMESTAMPTZ(3),

    CONSTRAINT "redemptions_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "redeem_throttles" (
    "tenant_id" INTEGER NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "failures" JSON NOT NULL,
    "last_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "redeem_throttles_pkey" PRIMARY KEY ("tenant_id","key")
);

CREATE TABLE "orders" (
    "tenant_id" INTEGER NOT NULL,
    "state" "order_state" NOT NULL,
    "id" BIGINT NOT NULL,
    "provider" "payment_provider" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "owner_id" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "meaning" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "package_key" TEXT COLLATE "C",
    "unit" TEXT NOT NULL,
    "resource_type" TEXT,
    "models" TEXT[] NOT NULL,
    "priority" INTEGER NOT NULL,
    "paid_amount" DECIMAL(27,9) NOT NULL,
    "bonus_amount" DECIMAL(27,9) NOT NULL,
    "validity_days" INTEGER,
    "membership_organization_id" TEXT,
    "membership_days" INTEGER,
    "membership_ends_at" TIMESTAMPTZ(3),
    "members_can_spend" BOOLEAN NOT NULL,
    "price" DECIMAL(27,9) NOT NULL,
    "price_currency" TEXT NOT NULL,
    "payment_id" TEXT COLLATE "C",
    "source_id" BIGINT,
    "refunded_amount" DECIMAL(27,9) NOT NULL,
    "taken_back" JSON NOT NULL,
    "membership_seconds_taken" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "paid_at" TIMESTAMPTZ(3),

    CONSTRAINT "orders_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "order_payments" (
    "tenant_id" INTEGER NOT NULL,
    "provider" "payment_provider" NOT NULL,
    "id" BIGINT NOT NULL,
    "order_id" BIGINT NOT NULL,
    "payment_id" TEXT COLLATE "C" NOT NULL,
    "amount" DECIMAL(27,9) NOT NULL,
    "currency" TEXT NOT NULL,
    "mismatch" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "order_payments_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "order_refunds" (
    "tenant_id" INTEGER NOT NULL,
    "kind" "order_refund_kind" NOT NULL,
    "id" BIGINT NOT NULL,
    "order_id" BIGINT NOT NULL,
    "refund_id" TEXT COLLATE "C" NOT NULL,
    "payment_id" TEXT COLLATE "C" NOT NULL,
    "amount" DECIMAL(27,9) NOT NULL,
    "voided_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "order_refunds_pkey" PRIMARY KEY ("tenant_id","order_id","refund_id")
);

CREATE TABLE "stripe_accounts" (
    "tenant_id" INTEGER NOT NULL,
    "sealed_secret_key" TEXT NOT NULL,
    "sealed_webhook_secret" TEXT,
    "success_url" TEXT NOT NULL,
    "cancel_url" TEXT,

    CONSTRAINT "stripe_accounts_pkey" PRIMARY KEY ("tenant_id")
);

CREATE TABLE "checkouts" (
    "tenant_id" INTEGER NOT NULL,
    "order_id" BIGINT NOT NULL,
    "session_id" TEXT COLLATE "C" NOT NULL,
    "url" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "check_at" TIMESTAMPTZ(3),

    CONSTRAINT "checkouts_pkey" PRIMARY KEY ("tenant_id","order_id")
);

CREATE TABLE "rollups" (
    "tenant_id" INTEGER NOT NULL,
    "minutes" INTEGER NOT NULL,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "currency" TEXT NOT NULL,
    "model" TEXT COLLATE "C" NOT NULL,
    "resource_type" TEXT NOT NULL,
    "unit" TEXT NOT NULL,
    "quantity" DECIMAL(40,9) NOT NULL,
    "tasks" BIGINT NOT NULL,
    "first_lines" BIGINT NOT NULL,
    "charged" DECIMAL(40,9) NOT NULL,
    "refunded" DECIMAL(40,9) NOT NULL,
    "bonus" DECIMAL(40,9) NOT NULL,
    "debt" DECIMAL(40,9) NOT NULL,
    "wallet" DECIMAL(40,9) NOT NULL,

    CONSTRAINT "rollups_pkey" PRIMARY KEY ("tenant_id","minutes","starts_at","currency","model","resource_type","unit")
);

CREATE TABLE "rollup_marks" (
    "tenant_id" INTEGER NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "rollup_marks_pkey" PRIMARY KEY ("tenant_id")
);

CREATE TABLE "reconciliations" (
    "tenant_id" INTEGER NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "result" JSON NOT NULL,

    CONSTRAINT "reconciliations_pkey" PRIMARY KEY ("tenant_id")
);

CREATE UNIQUE INDEX "tenants_key_key" ON "tenants"("key");

CREATE INDEX "access_keys_secret_hash_idx" ON "access_keys"("secret_hash");

CREATE INDEX "admin_actions_tenant_id_target_id_idx" ON "admin_actions"("tenant_id", "target", "id");

CREATE INDEX "accounts_type_tenant_id_created_at_id_idx" ON "accounts"("type", "tenant_id", "created_at", "id");

CREATE INDEX "accounts_tenant_id_parent_id_idx" ON "accounts"("tenant_id", "parent_id") WHERE (parent_id IS NOT NULL);

CREATE INDEX "memberships_organization_id_tenant_id_id_idx" ON "memberships"("organization_id", "tenant_id", "id");

CREATE INDEX "packages_tenant_id_id_idx" ON "packages"("tenant_id", "id");

CREATE INDEX "sources_live" ON "sources"("account_id", "tenant_id") WHERE (live AND ((NOT disabled) OR (kind = 'WALLET'::source_kind)));

CREATE INDEX "sources_entitlements" ON "sources"("account_id", "tenant_id", "id") WHERE (kind = 'ENTITLEMENT'::source_kind);

CREATE INDEX "sources_kind_tenant_id_id_idx" ON "sources"("kind", "tenant_id", "id");

CREATE INDEX "sources_reissued" ON "sources"("origin_id") WHERE (origin = 'REFUND'::entitlement_origin);

CREATE INDEX "sources_expiring" ON "sources"("expires_at") WHERE (live AND (expires_at IS NOT NULL));

CREATE UNIQUE INDEX "sources_one_wallet" ON "sources"("tenant_id", "account_id", "unit") WHERE (kind = 'WALLET'::source_kind);

CREATE INDEX "entries_tenant_id_task_id_idx" ON "entries"("tenant_id", "task_id") WHERE (task_id IS NOT NULL);

CREATE INDEX "entries_tenant_id_order_id_idx" ON "entries"("tenant_id", "order_id") WHERE (order_id IS NOT NULL);

CREATE INDEX "entries_kind_tenant_id_created_at_idx" ON "entries"("kind", "tenant_id", "created_at");

CREATE INDEX "entries_besides_spending" ON "entries"("tenant_id", "source_id", "sequence") WHERE (type <> ALL (ARRAY['TASK_BILLING'::entry_type, 'RESERVE'::entry_type, 'RELEASE'::entry_type]));

CREATE INDEX "entries_of_user" ON "entries"("user_id", "tenant_id", "kind", "id") WHERE ((kind = 'ENTITLEMENT'::source_kind) OR (account_id <> user_id));

CREATE INDEX "tasks_tenant_id_created_at_id_idx" ON "tasks"("tenant_id", "created_at", "id");

CREATE INDEX "tasks_user_id_tenant_id_created_at_id_idx" ON "tasks"("user_id", "tenant_id", "created_at", "id");

CREATE INDEX "tasks_organization_id_tenant_id_created_at_id_idx" ON "tasks"("organization_id", "tenant_id", "created_at", "id") WHERE (organization_id IS NOT NULL);

CREATE INDEX "tasks_api_key_id_tenant_id_created_at_id_idx" ON "tasks"("api_key_id", "tenant_id", "created_at", "id") WHERE (api_key_id IS NOT NULL);

CREATE INDEX "tasks_requested_model_tenant_id_created_at_id_idx" ON "tasks"("requested_model", "tenant_id", "created_at", "id") WHERE (requested_model IS NOT NULL);

CREATE INDEX "tasks_resolved_model_tenant_id_created_at_id_idx" ON "tasks"("resolved_model", "tenant_id", "created_at", "id") WHERE (resolved_model IS NOT NULL);

CREATE INDEX "tasks_tenant_id_settled_at_idx" ON "tasks"("tenant_id", "settled_at") WHERE (settled_at IS NOT NULL);

CREATE INDEX "tasks_settled_late" ON "tasks"("tenant_id", "settled_at") WHERE ((settled_at - created_at) > '01:00:00'::interval);

CREATE INDEX "tasks_request_id_tenant_id_idx" ON "tasks"("request_id", "tenant_id") WHERE (request_id IS NOT NULL);

CREATE INDEX "tasks_unsettled" ON "tasks"("status", "tenant_id", "created_at", "id") WHERE (status <> 'SETTLED'::task_status);

CREATE INDEX "tasks_simulated" ON "tasks"("tenant_id", "created_at", "id") WHERE (simulated);

CREATE INDEX "tasks_open" ON "tasks"("user_id", "tenant_id") WHERE (status = 'RESERVED'::task_status);

CREATE INDEX "tasks_deadline" ON "tasks"("reserved_until") WHERE (status = 'RESERVED'::task_status);

CREATE UNIQUE INDEX "tasks_tenant_id_key_key" ON "tasks"("tenant_id", "key");

CREATE INDEX "reservations_open" ON "reservations"("source_id") WHERE (status = 'RESERVED'::reservation_status);

CREATE INDEX "refunds_tenant_id_created_at_idx" ON "refunds"("tenant_id", "created_at");

CREATE INDEX "refunds_user_id_tenant_id_created_at_idx" ON "refunds"("user_id", "tenant_id", "created_at");

CREATE INDEX "refunds_organization_id_tenant_id_created_at_idx" ON "refunds"("organization_id", "tenant_id", "created_at") WHERE (organization_id IS NOT NULL);

CREATE INDEX "refunds_api_key_id_tenant_id_created_at_idx" ON "refunds"("api_key_id", "tenant_id", "created_at") WHERE (api_key_id IS NOT NULL);

CREATE INDEX "code_batches_campaign_tenant_id_id_idx" ON "code_batches"("campaign", "tenant_id", "id") WHERE (campaign IS NOT NULL);

CREATE INDEX "code_batches_seeded" ON "code_batches"("created_at") WHERE (seed IS NOT NULL);

CREATE UNIQUE INDEX "code_batches_tenant_id_key_key" ON "code_batches"("tenant_id", "key");

CREATE INDEX "redeem_codes_batch_id_tenant_id_id_idx" ON "redeem_codes"("batch_id", "tenant_id", "id");

CREATE UNIQUE INDEX "redeem_codes_tenant_id_hash_key" ON "redeem_codes"("tenant_id", "hash");

CREATE INDEX "redemptions_user_id_tenant_id_id_idx" ON "redemptions"("user_id", "tenant_id", "id");

CREATE INDEX "redemptions_code_id_tenant_id_id_idx" ON "redemptions"("code_id", "tenant_id", "id") WHERE (code_id IS NOT NULL);

CREATE INDEX "redemptions_claim_idx" ON "redemptions"("claim") WHERE (claim IS NOT NULL);

CREATE INDEX "redemptions_entitlement_id_idx" ON "redemptions"("entitlement_id") WHERE (entitlement_id IS NOT NULL);

CREATE UNIQUE INDEX "redemptions_tenant_id_key_key" ON "redemptions"("tenant_id", "key") WHERE (key IS NOT NULL);

CREATE INDEX "orders_user_id_tenant_id_id_idx" ON "orders"("user_id", "tenant_id", "id");

CREATE INDEX "orders_owner_id_tenant_id_id_idx" ON "orders"("owner_id", "tenant_id", "id");

CREATE UNIQUE INDEX "orders_tenant_id_key_key" ON "orders"("tenant_id", "key");

CREATE INDEX "order_payments_order_id_tenant_id_idx" ON "order_payments"("order_id", "tenant_id");

CREATE UNIQUE INDEX "order_payments_one_order" ON "order_payments"("tenant_id", "payment_id") WHERE (mismatch IS NULL);

CREATE UNIQUE INDEX "order_payments_one_payment" ON "order_payments"("tenant_id", "order_id") WHERE (mismatch IS NULL);

CREATE INDEX "checkouts_check_at_idx" ON "checkouts"("check_at") WHERE (check_at IS NOT NULL);

CREATE UNIQUE INDEX "checkouts_tenant_id_session_id_key" ON "checkouts"("tenant_id", "session_id");

ALTER TABLE "access_keys" ADD CONSTRAINT "access_keys_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "admin_actions" ADD CONSTRAINT "admin_actions_tenant_id_access_key_id_fkey" FOREIGN KEY ("tenant_id", "access_key_id") REFERENCES "access_keys"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "accounts" ADD CONSTRAINT "accounts_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "accounts" ADD CONSTRAINT "accounts_tenant_id_parent_id_fkey" FOREIGN KEY ("tenant_id", "parent_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_tenant_id_user_id_fkey" FOREIGN KEY ("tenant_id", "user_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_tenant_id_organization_id_fkey" FOREIGN KEY ("tenant_id", "organization_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "packages" ADD CONSTRAINT "packages_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "packages" ADD CONSTRAINT "packages_tenant_id_organization_id_fkey" FOREIGN KEY ("tenant_id", "organization_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "sources" ADD CONSTRAINT "sources_tenant_id_account_id_fkey" FOREIGN KEY ("tenant_id", "account_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "sources" ADD CONSTRAINT "sources_tenant_id_issued_to_id_fkey" FOREIGN KEY ("tenant_id", "issued_to_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "sources" ADD CONSTRAINT "sources_tenant_id_package_key_fkey" FOREIGN KEY ("tenant_id", "package_key") REFERENCES "packages"("tenant_id", "key") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "tasks" ADD CONSTRAINT "tasks_tenant_id_user_id_fkey" FOREIGN KEY ("tenant_id", "user_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "tasks" ADD CONSTRAINT "tasks_tenant_id_organization_id_fkey" FOREIGN KEY ("tenant_id", "organization_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "reservations" ADD CONSTRAINT "reservations_tenant_id_task_key_fkey" FOREIGN KEY ("tenant_id", "task_key") REFERENCES "tasks"("tenant_id", "key") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "reservations" ADD CONSTRAINT "reservations_tenant_id_source_id_fkey" FOREIGN KEY ("tenant_id", "source_id") REFERENCES "sources"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "refunds" ADD CONSTRAINT "refunds_tenant_id_task_key_fkey" FOREIGN KEY ("tenant_id", "task_key") REFERENCES "tasks"("tenant_id", "key") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "code_batches" ADD CONSTRAINT "code_batches_tenant_id_package_key_fkey" FOREIGN KEY ("tenant_id", "package_key") REFERENCES "packages"("tenant_id", "key") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "redeem_codes" ADD CONSTRAINT "redeem_codes_tenant_id_batch_id_fkey" FOREIGN KEY ("tenant_id", "batch_id") REFERENCES "code_batches"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "redemptions" ADD CONSTRAINT "redemptions_tenant_id_code_id_fkey" FOREIGN KEY ("tenant_id", "code_id") REFERENCES "redeem_codes"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "redemptions" ADD CONSTRAINT "redemptions_tenant_id_entitlement_id_fkey" FOREIGN KEY ("tenant_id", "entitlement_id") REFERENCES "sources"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "orders" ADD CONSTRAINT "orders_tenant_id_user_id_fkey" FOREIGN KEY ("tenant_id", "user_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "orders" ADD CONSTRAINT "orders_tenant_id_owner_id_fkey" FOREIGN KEY ("tenant_id", "owner_id") REFERENCES "accounts"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "orders" ADD CONSTRAINT "orders_tenant_id_package_key_fkey" FOREIGN KEY ("tenant_id", "package_key") REFERENCES "packages"("tenant_id", "key") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "orders" ADD CONSTRAINT "orders_tenant_id_source_id_fkey" FOREIGN KEY ("tenant_id", "source_id") REFERENCES "sources"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "order_payments" ADD CONSTRAINT "order_payments_tenant_id_order_id_fkey" FOREIGN KEY ("tenant_id", "order_id") REFERENCES "orders"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "order_refunds" ADD CONSTRAINT "order_refunds_tenant_id_order_id_fkey" FOREIGN KEY ("tenant_id", "order_id") REFERENCES "orders"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "stripe_accounts" ADD CONSTRAINT "stripe_accounts_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "checkouts" ADD CONSTRAINT "checkouts_tenant_id_order_id_fkey" FOREIGN KEY ("tenant_id", "order_id") REFERENCES "orders"("tenant_id", "id") ON DELETE RESTRICT ON UPDATE RESTRICT;

-- Each group of commands takes one value, and numbers its rows from that value times 2^20.
CREATE SEQUENCE "id_blocks";

ALTER TABLE "sources" ADD CONSTRAINT "sources_parts" CHECK (
    "bonus" >= 0 AND "frozen_bonus" BETWEEN 0 AND "frozen" AND ("paid" >= 0 OR "kind" = 'WALLET')
);

ALTER TABLE "tasks" ADD CONSTRAINT "tasks_amounts" CHECK (
    "entitlement_amount" >= 0
    AND "debt" BETWEEN 0 AND "wallet_amount"
    AND "refunded_amount" BETWEEN 0 AND "entitlement_amount" + "wallet_amount"
);

ALTER TABLE "reservations" ADD CONSTRAINT "reservations_parts" CHECK ("bonus" >= 0 AND "paid" >= 0);

ALTER TABLE "refunds" ADD CONSTRAINT "refunds_amount" CHECK ("amount" > 0);

CREATE FUNCTION "refuse_change"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The books keep their history: this % of % is not allowed', TG_OP, TG_TABLE_NAME;
END
$$;

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "entries"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "refunds"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "receipts"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "admin_actions"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

-- Entries outnumber all other rows, and have no foreign keys, which took a fifth of the database's time.
-- What they name is never deleted or renumbered, and the audit checks each link.
CREATE TRIGGER "kept" BEFORE UPDATE OF "tenant_id", "id" OR DELETE OR TRUNCATE ON "sources"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

CREATE TRIGGER "kept" BEFORE UPDATE OF "tenant_id", "id" OR DELETE OR TRUNCATE ON "tasks"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

-- Room on each page keeps a balance's new version beside the old one, so that no index changes.
ALTER TABLE "sources" SET (fillfactor = 70);

ALTER TABLE "redeem_codes" ADD CONSTRAINT "redeem_codes_uses" CHECK ("reversed_uses" BETWEEN 0 AND "current_uses");

ALTER TABLE "orders" ADD CONSTRAINT "orders_amounts" CHECK ("price" > 0 AND "refunded_amount" BETWEEN 0 AND "price");

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "order_payments"
    FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

-- The newest roll-ups change every few seconds.
ALTER TABLE "rollups" SET (fillfactor = 80);
