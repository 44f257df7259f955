import { useEffect, useState } from 'react'
import { FindBar } from '../find/FindBar'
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

export function TerminalFind({ agentId }: { agentId: string }) {
  const { search } = terminalOf({ agentId })
  const [text, setText] = useState('')
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 })
  useEffect(() => {
    const listening = search.onDidChangeResults(setFound)
    return () => {
      listening.dispose()
      search.clearDecorations()
    }
  }, [search])

  const change = (typed: string) => {
    setText(typed)
    search.findPrevious(typed, searchOptions())
  }
  return (
    <FindBar
      label="Find in the terminal"
      text={text}
      found={{ index: found.resultIndex, count: found.resultCount }}
      onChange={change}
      onStep={(step) => void search[step === 1 ? 'findNext' : 'findPrevious'](text, searchOptions())}
    />
  )
}
