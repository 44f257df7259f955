import './switcher.css'
import { useState, type KeyboardEvent } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { refocusAfter } from '../common/focus'
import { Dialog } from '../common/Dialog'
import { bindingLabel } from '../common/key-labels'
import { onKeys, reveal, stepThrough } from '../common/keys'
import { closeDialog } from '../state/ui'
import { agentsOf, useHostState } from '../state/host-state'
import { findRows, FIRST_LIMITS, type Row } from './find-rows'
import { ItemRow } from './ItemRow'
import { useSaid } from './useSaid'
import { useSessions, useSummaries } from './useSessions'
import { useTodoLists } from './useTodoLists'

/** How many rows a "more" row adds. */
const MORE_ROWS = 50
const ENTER_HINTS = {
  agent: 'go',
  task: 'go',
  said: 'go',
  command: 'go',
  session: 'watch',
  list: 'open',
  more: 'show more',
}

/** The dialog goes first, or it would take the focus back from whatever the action opens. */
function closeAnd(act: (() => void) | undefined): void {
  if (!act) return
  refocusAfter(closeDialog)
  act()
}

export function Switcher() {
  const [query, setQuery] = useState('')
  const [activeKey, setActiveKey] = useState<string>()
  const [limits, setLimits] = useState(FIRST_LIMITS)
  const agents = useHostState(useShallow(agentsOf))
  const sessions = useSessions()
  const lists = useTodoLists()
  const said = useSaid(query)
  const { heads = [], isWhole } = sessions ?? {}
  const isLooking = !isWhole || !lists
  // Until all sessions have come, there is no telling how many more there are.
  const items = findRows(query, { agents, sessions: heads, lists: lists ?? [], said }, limits).filter(
    (row) => isWhole || row.kind !== 'more' || row.of !== 'session',
  )
  const summaries = useSummaries(items.flatMap((item) => (item.kind === 'session' ? [item.session] : [])))
  const active = items.find(({ key }) => key === activeKey) ?? items[0]
  const activeIndex = active ? items.indexOf(active) : -1
  const takeOver = active?.kind === 'more' ? undefined : active?.takeOver

  function choose(row: Row | undefined): void {
    if (row?.kind !== 'more') return closeAnd(row?.open)
    setLimits({ ...limits, [row.of]: limits[row.of] + MORE_ROWS })
    setActiveKey(row.nextKey)
  }

  const onKeyDown = (event: KeyboardEvent) =>
    onKeys(event, {
      ArrowDown: () => setActiveKey(stepThrough(items, activeIndex, 1)?.key),
      ArrowUp: () => setActiveKey(stepThrough(items, activeIndex, -1)?.key),
      Enter: () => (event.shiftKey ? closeAnd(takeOver?.run) : choose(active)),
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
          setLimits(FIRST_LIMITS)
        }}
        onKeyDown={onKeyDown}
      />
      <div id="switcher-items" role="listbox" aria-label="Results" aria-busy={isLooking} tabIndex={-1}>
        {items.map((item, index) => (
          <div
            key={item.key}
            ref={item === active ? reveal : undefined}
            id={`switcher-item-${index}`}
            role="option"
            aria-selected={item === active}
            // The field keeps the focus, so that the keys still work after a click on "more".
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => choose(item)}
          >
            <ItemRow item={item} summary={item.kind === 'agent' ? item.summary : summaries[item.key]} />
          </div>
        ))}
      </div>
      {items.length === 0 && <p className="muted">{isLooking ? 'Looking for sessions…' : 'Nothing found.'}</p>}
      <footer>
        <kbd>{bindingLabel('Enter')}</kbd> {ENTER_HINTS[active?.kind ?? 'agent']}
        {takeOver && (
          <>
            <kbd>{bindingLabel('Shift+Enter')}</kbd> {takeOver.verb}
          </>
        )}
        <span className="spacer" />
        <kbd>Esc</kbd> close
      </footer>
    </Dialog>
  )
}
