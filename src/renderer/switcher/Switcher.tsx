import './switcher.css'
import { useState, type KeyboardEvent } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { refocusAfter } from '../common/focus'
import { Dialog } from '../common/Dialog'
import { onKeys, reveal, stepThrough } from '../common/keys'
import { closeDialog } from '../state/ui'
import { agentsOf, useHostState } from '../state/host-state'
import { ItemRow } from './ItemRow'
import { findItems } from './items'
import { useSessions, useSummaries } from './useSessions'

/** The dialog goes first, or it would take the focus back from whatever the action opens. */
function closeAnd(act: (() => void) | undefined): void {
  if (!act) return
  refocusAfter(closeDialog)
  act()
}

export function Switcher() {
  const [query, setQuery] = useState('')
  const [activeKey, setActiveKey] = useState<string>()
  const agents = useHostState(useShallow(agentsOf))
  const sessions = useSessions()
  const items = findItems(query, agents, sessions ?? [])
  const summaries = useSummaries(items.flatMap((item) => (item.kind === 'session' ? [item.key] : [])))
  const active = items.find(({ key }) => key === activeKey) ?? items[0]
  const activeIndex = active ? items.indexOf(active) : -1
  const resume = active?.kind === 'session' ? active.resume : undefined

  const onKeyDown = (event: KeyboardEvent) =>
    onKeys(event, {
      ArrowDown: () => setActiveKey(stepThrough(items, activeIndex, 1)?.key),
      ArrowUp: () => setActiveKey(stepThrough(items, activeIndex, -1)?.key),
      Enter: () => closeAnd(event.shiftKey ? resume : active?.open),
    })

  return (
    <Dialog title="Switcher" className="switcher" onClose={closeDialog}>
      <input
        role="combobox"
        aria-label="Find an agent, a session, a task or a command"
        aria-expanded
        aria-controls="switcher-items"
        aria-activedescendant={active && `switcher-item-${activeIndex}`}
        placeholder="Find an agent, a session, a task or a command"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          setActiveKey(undefined)
        }}
        onKeyDown={onKeyDown}
      />
      <div id="switcher-items" role="listbox" aria-label="Results" aria-busy={!sessions} tabIndex={-1}>
        {items.map((item, index) => (
          <div
            key={item.key}
            ref={item === active ? reveal : undefined}
            id={`switcher-item-${index}`}
            role="option"
            aria-selected={item === active}
            onClick={() => closeAnd(item.open)}
          >
            <ItemRow item={item} summary={item.kind === 'agent' ? item.summary : summaries[item.key]} />
          </div>
        ))}
      </div>
      {items.length === 0 && <p className="muted">{sessions ? 'Nothing found.' : 'Looking for sessions…'}</p>}
      <footer>
        <kbd>Enter</kbd> {active?.kind === 'session' ? 'watch' : 'go'}
        {resume && (
          <>
            <kbd>Shift Enter</kbd> resume
          </>
        )}
        <span className="spacer" />
        <kbd>Esc</kbd> close
      </footer>
    </Dialog>
  )
}
