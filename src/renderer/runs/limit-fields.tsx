// The two limits of a run, which can be changed after it has begun.
import { PARALLEL } from '../../core/limits'
import type { RunOptions } from '../../core/runs/options'
import { TextField } from '../common/fields'

export type Limits = Pick<RunOptions, 'parallel' | 'limitUsd'>

interface Props {
  limits: Limits
  onChange: (change: Partial<Limits>) => void
}

/** A number that is out of range is not passed on, and the browser then keeps the form from being sent. */
export function ParallelField({ limits, onChange }: Props) {
  const isInRange = (count: number) => Number.isInteger(count) && count >= 1 && count <= PARALLEL.max
  return (
    <TextField
      label="Tasks at once"
      type="number"
      min={1}
      max={PARALLEL.max}
      required
      defaultValue={limits.parallel}
      onChange={(text) => isInRange(Number(text)) && onChange({ parallel: Number(text) })}
    />
  )
}

export function SpendingField({ limits, onChange }: Props) {
  return (
    <TextField
      label="Spending limit, $"
      type="number"
      min={0.01}
      step="any"
      placeholder="None"
      title="The run pauses once its workers have spent this much"
      defaultValue={limits.limitUsd}
      onChange={(text) => onChange({ limitUsd: text === '' ? undefined : Number(text) })}
    />
  )
}
