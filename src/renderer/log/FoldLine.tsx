import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props {
  isOpen: boolean
  onToggle: () => void
  /** Its name, where it shows only the start of its line. */
  label?: string
  children: ReactNode
}

/** One line that opens to more. Its text can still be selected. */
export function FoldLine({ isOpen, onToggle, label, children }: Props) {
  return (
    <button
      className="fold-line"
      aria-label={label}
      aria-expanded={isOpen}
      onClick={({ detail, currentTarget }) => {
        const selection = getSelection()
        const endsSelecting = detail > 0 && !selection?.isCollapsed && selection?.containsNode(currentTarget, true)
        if (!endsSelecting) onToggle()
      }}
    >
      {children}
      {label === undefined && <ChevronRight size={12} aria-hidden />}
    </button>
  )
}
