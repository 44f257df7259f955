import './folder-answers.css'
import { useRef } from 'react'
import { Literal } from '../common/Literal'
import { tell } from '../state/host'
import { useShortFolder, useHostState } from '../state/host-state'

const WORDS = { trusted: 'trusted', restricted: 'without its settings' }

/** The answers to "Trust this folder?", each of which can be withdrawn. */
export function FolderAnswers() {
  const answers = useHostState((state) => state.folderAnswers)
  const shorten = useShortFolder()
  const heading = useRef<HTMLHeadingElement>(null)
  const withdraw = (folder: string) => {
    heading.current?.focus()
    void tell({ type: 'forget-trust', folder })
  }
  return (
    <>
      <h3 id="folder-answers" ref={heading} tabIndex={-1}>
        Trusted folders
      </h3>
      <div className="folder-answers">
        <p className="muted">
          {answers.length === 0
            ? 'None yet. A folder that would run something is asked about before its first agent starts.'
            : 'Once you withdraw an answer, the next start there asks again. Running agents go on as they are.'}
        </p>
        <ul aria-labelledby="folder-answers">
          {answers.map(({ folder, answer }) => (
            <li key={folder}>
              <code className="spacer selectable">
                <Literal text={shorten(folder)} />
              </code>
              <span className="chip">{WORDS[answer]}</span>
              <button
                className="link"
                aria-label={`Withdraw the answer for ${shorten(folder)}`}
                onClick={({ detail }) => detail < 2 && withdraw(folder)}
              >
                Withdraw
              </button>
            </li>
          ))}
        </ul>
      </div>
    </>
  )
}
