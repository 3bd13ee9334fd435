/** Selects a line for each way in which the stored books fail to add up. */
export const AUDIT = `
  SELECT 'source ' || s.id || ' differs from its entries' AS fault
  FROM sources s, LATERAL (
    SELECT count(*) AS n, coalesce(sum(bonus_after - bonus_before), 0) AS bonus, coalesce(sum(paid_after - paid_before), 0) AS paid
    FROM entries WHERE tenant_id = s.tenant_id AND source_id = s.id) e
  WHERE (s.sequence, s.bonus, s.paid) <> (e.n, e.bonus, e.paid)
  UNION ALL
  SELECT 'entry ' || id || ' breaks its chain' FROM (
    SELECT *, row_number() OVER w AS place, lag(bonus_after, 1, 0.0) OVER w AS bonus, lag(paid_after, 1, 0.0) OVER w AS paid
    FROM entries WINDOW w AS (PARTITION BY tenant_id, source_id ORDER BY id)) e
  WHERE (sequence, bonus_before, paid_before) <> (place, bonus, paid)
  UNION ALL
  SELECT 'source ' || s.id || ' has frozen what nobody holds' FROM sources s
  LEFT JOIN (SELECT source_id, sum(bonus + paid) AS held FROM reservations WHERE status = 'RESERVED' GROUP BY 1) r ON r.source_id = s.id
  WHERE frozen <> coalesce(held, 0)
  UNION ALL
  SELECT 'wallet ' || id || ' differs from its totals' FROM sources
  WHERE kind = 'WALLET' AND bonus + paid + frozen <> total_credited + total_adjusted - total_spent
  UNION ALL
  SELECT 'entitlement ' || id || ' is marked wrongly' FROM sources
  WHERE kind = 'ENTITLEMENT' AND (live <> (bonus + paid + frozen > 0) OR bonus > bonus_amount OR paid > paid_amount)
  UNION ALL
  SELECT 'task ' || key || ' differs from its entries' FROM tasks t, LATERAL (
    SELECT coalesce(sum(value) FILTER (WHERE type = 'TASK_BILLING' AND kind = 'WALLET'), 0) AS wallets,
      coalesce(sum(value) FILTER (WHERE type = 'TASK_BILLING' AND kind = 'ENTITLEMENT'), 0) AS packs,
      coalesce(-sum(value) FILTER (WHERE type = 'REFUND'), 0) AS refunded, count(*) AS n
    FROM entries WHERE tenant_id = t.tenant_id AND task_id = t.id) e
  WHERE CASE WHEN simulated THEN n > 0 ELSE (wallet_amount, entitlement_amount, refunded_amount) <> (wallets, packs, refunded) END
  UNION ALL
  SELECT 'task ' || key || ' differs from its lines' FROM tasks
  WHERE status = 'SETTLED'
    AND wallet_amount + entitlement_amount <> (SELECT sum((line ->> 'amount')::numeric) FROM json_array_elements(lines) line)
  UNION ALL
  SELECT 'task ' || key || ' is closed but holds funds' FROM tasks t
  JOIN reservations r ON (r.tenant_id, r.task_key) = (t.tenant_id, t.key)
  WHERE r.status = 'RESERVED' AND (t.status <> 'RESERVED' OR r.attempt <> t.attempt)
  UNION ALL
  SELECT 'code ' || c.id || ' differs from its redemptions' FROM redeem_codes c
  JOIN code_batches b ON b.id = c.batch_id
  LEFT JOIN (
    SELECT code_id, count(*) FILTER (WHERE status <> 'FAILED') AS used, count(*) FILTER (WHERE status = 'FAILED') AS failed,
      count(*) FILTER (WHERE status = 'REVERSED') AS reversed
    FROM redemptions GROUP BY 1) r ON r.code_id = c.id
  WHERE (current_uses, failed_uses, reversed_uses) <> (coalesce(used, 0), coalesce(failed, 0), coalesce(reversed, 0)) OR current_uses > max_uses
  UNION ALL
  SELECT 'order ' || id || ' differs from its grant' FROM orders o
  WHERE CASE WHEN paid_at IS NULL THEN 0 ELSE paid_amount + bonus_amount END <> (
    SELECT coalesce(sum(bonus_after + paid_after - bonus_before - paid_before), 0) FROM entries
    WHERE tenant_id = o.tenant_id AND order_id = o.id AND type IN ('GRANT', 'RECHARGE'))`;
