import './machines.css'
import { useState } from 'react'
import type { SshQuestion } from '../../core/protocol/links'
import { Dialog } from '../common/Dialog'
import { Literal } from '../common/Literal'
import { tell } from '../state/host'
import { useHostState } from '../state/host-state'

function Question({ id: questionId, machine, text, kind }: SshQuestion) {
  const [secret, setSecret] = useState('')
  const answer = (answer?: string) => void tell({ type: 'answer-ssh', questionId, answer })
  return (
    <Dialog role="alertdialog" title={`Connecting to ${machine}`} onClose={() => answer()}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          answer(kind === 'secret' ? secret : 'yes')
        }}
      >
        <p className="muted">ssh {kind === 'notice' ? 'says' : 'asks'}:</p>
        <pre id="ssh-question" className="ssh-question selectable">
          <Literal text={text.trim()} />
        </pre>
        {kind === 'secret' && (
          <input
            type="password"
            className="field ssh-secret"
            aria-labelledby="ssh-question"
            value={secret}
            onChange={({ target }) => setSecret(target.value)}
          />
        )}
        {/* With no field, Cancel has the focus, so that a stray Enter trusts no key. */}
        <div className="dialog-actions">
          <button type="button" className="button" onClick={() => answer()}>
            Cancel
          </button>
          {kind !== 'notice' && <button className="button primary">{kind === 'secret' ? 'Connect' : 'Yes'}</button>}
        </div>
      </form>
    </Dialog>
  )
}

/** Shows ssh's questions, one at a time. */
export function SshDialog() {
  const question = useHostState(({ sshQuestions }) => sshQuestions?.[0])
  return question && <Question key={question.id} {...question} />
}
