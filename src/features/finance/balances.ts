import { compare } from '../../core/compare.js';
import { addMovement, FLOWS, type Movement, movementOf } from '../../core/movement.js';
import type { SourceKind } from '../../core/source.js';
import type { Scanner } from '../history/scanner.js';
import { readHistories, type Span } from './histories.js';

export interface UnitMovement extends Movement {
  unit: string;
}

const isBlank = (movement: Movement): boolean =>
  FLOWS.every((flow) => movement[flow].bonus === 0n && movement[flow].paid === 0n);

/** One row for each currency and unit that was held or moved. */
export async function readMovements(
  scanner: Scanner,
  span: Span,
  kind?: SourceKind | null,
): Promise<UnitMovement[]> {
  const byUnit = new Map<string, UnitMovement>();
  await readHistories(scanner, span, (history) => {
    const movement = movementOf(history);
    if ((kind && history.kind !== kind) || (history.events.length === 0 && isBlank(movement))) return;
    const total = byUnit.get(history.unit);
    if (total) addMovement(total, movement);
    else byUnit.set(history.unit, { ...movement, unit: history.unit });
  });
  return [...byUnit.values()].sort((a, b) => compare(a.unit, b.unit));
}
