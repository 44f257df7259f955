import './counts.css'
import { grouped } from '../../core/text'

/** Lines added and removed, as `+N −M`. */
export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="counts">
      <span className="counts-added">+{grouped(added)}</span>{' '}
      <span className="counts-removed">−{grouped(removed)}</span>
    </span>
  )
}
