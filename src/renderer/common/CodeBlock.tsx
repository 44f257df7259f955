import './code-block.css'
import { Fragment, useMemo, useState } from 'react'
import { CopyButton } from './CopyButton'
import { InParts } from './Deferred'
import { Coloured } from './syntax/Coloured'
import { useTokens } from './syntax/useTokens'

function Lines({ text, language }: { text: string; language: string }) {
  const code = useMemo(() => ({ language, lines: text.split('\n') }), [text, language])
  const latest = useTokens(code)
  // Code that is being streamed keeps its last colours until the next have come.
  const [tokens, setTokens] = useState(latest)
  if (latest && latest !== tokens) setTokens(latest)
  return code.lines.map((line, index) => (
    <Fragment key={index}>
      {index > 0 && '\n'}
      <Coloured text={line} tokens={tokens?.[index]} />
    </Fragment>
  ))
}

interface Props {
  text: string
  language: string
  /** What its button says that it copies. */
  what?: string
  /** The lines to copy, where `text` is only some of them. */
  whole?: string[]
}

export function CodeBlock({ text, language, what = 'code', whole }: Props) {
  return (
    <div className="code-block">
      <pre>
        <code>
          <InParts text={text} draw={(part) => <Lines text={part} language={language} />} />
        </code>
      </pre>
      <CopyButton what={what} text={() => whole?.join('\n') ?? text} />
    </div>
  )
}
