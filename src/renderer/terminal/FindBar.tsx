import { useEffect, useState } from 'react'
import { focusPrompt } from '../commands/actions'
import { onKeys } from '../common/keys'
import { useUi } from '../state/ui'
import { terminalOf } from './terminals'
import { colorOf } from './theme'

function searchOptions() {
  const [match, active] = [colorOf('track'), colorOf('attention')]
  return {
    decorations: {
      matchBackground: match,
      matchOverviewRuler: match,
      activeMatchBorder: active,
      activeMatchColorOverviewRuler: active,
    },
  }
}

export function FindBar({ agentId }: { agentId: string }) {
  const { search } = terminalOf(agentId)
  const [text, setText] = useState('')
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 })
  useEffect(() => {
    const listening = search.onDidChangeResults(setFound)
    return () => {
      listening.dispose()
      search.clearDecorations()
    }
  }, [search])

  const close = () => {
    useUi.setState({ findingId: undefined })
    focusPrompt()
  }

  return (
    <div className="find-bar" role="search">
      <input
        id="find"
        className="field"
        aria-label="Find in the terminal"
        placeholder="Find"
        autoFocus
        value={text}
        onChange={({ target }) => {
          setText(target.value)
          search.findPrevious(target.value, searchOptions())
        }}
        onKeyDown={(event) =>
          onKeys(event, {
            // The newest output is at the bottom, so Enter goes up.
            Enter: () => void search[event.shiftKey ? 'findNext' : 'findPrevious'](text, searchOptions()),
            Escape: close,
          })
        }
      />
      <span className="muted" role="status">
        {text && (found.resultCount === 0 ? 'No match' : `${found.resultIndex + 1 || '?'} of ${found.resultCount}`)}
      </span>
    </div>
  )
}
