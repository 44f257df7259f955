import './acts.css'
import type { ReactNode } from 'react'
import type { Preview } from '../../core/changes/review'
import { plural } from '../../core/text'
import { Literal } from '../common/Literal'
import { FileLine } from './FileLine'
import type { ActPreview } from './useActPreview'

/** More lines than this would stall the window, and nobody would read them. */
const MAX_FILES_SHOWN = 300

type Part = Preview['parts'][number]

export function Notes({ notes }: { notes: string[] }) {
  return notes.map((note, index) => (
    <p key={index} className="muted selectable">
      <Literal text={note} by="phrase" />
    </p>
  ))
}

function Files({ files }: Pick<Part, 'files'>) {
  if (files.length === 0) return null
  return (
    <ul className="act-list selectable" aria-label="Files">
      {files.slice(0, MAX_FILES_SHOWN).map((file, index) => (
        <li key={index}>
          <FileLine file={file} />
        </li>
      ))}
      {files.length > MAX_FILES_SHOWN && (
        <li className="muted">and {plural(files.length - MAX_FILES_SHOWN, 'more file')}</li>
      )}
    </ul>
  )
}

function OptionalFiles({ optional, toggle }: Pick<ActPreview, 'optional' | 'toggle'>) {
  if (optional.length === 0) return null
  return (
    <fieldset className="act-optional">
      <legend>Left out, unless you add them</legend>
      {optional.map(({ path, doubt, isAdded }) => (
        <label key={path}>
          <input type="checkbox" checked={isAdded} onChange={() => toggle({ path, doubt })} />
          <span>
            <Literal text={path} />{' '}
            <span className="muted">
              <Literal text={doubt} by="phrase" />
            </span>
          </span>
        </label>
      ))}
    </fieldset>
  )
}

interface Props {
  state: ActPreview
  /** What stands above the files of each part. */
  heading?: (part: Part, index: number) => ReactNode
}

/** Draws what `useActPreview` gives. */
export function PreviewBody({ state, heading }: Props) {
  const { preview, error, isWaiting, isLoading } = state
  const refusal = error ?? preview?.refusal
  // Nothing of what is refused will happen, so none of it is listed.
  const { parts = [], notes = [] } = (refusal === undefined && preview) || {}
  return (
    <div className="act-body">
      <p className="act-status muted" role="status">
        {isWaiting && 'Waiting for the agent to stop writing. Nothing is done until you confirm.'}
        {isLoading && !preview && 'Working out what would change…'}
      </p>
      {refusal && !isWaiting && (
        <p className="act-refusal danger selectable" role="alert">
          <Literal text={refusal} by="phrase" />
        </p>
      )}
      {parts.map((part, index) => (
        <div key={part.scope} className="act-part">
          {heading?.(part, index)}
          <Files files={part.files} />
        </div>
      ))}
      <OptionalFiles {...state} />
      <Notes notes={notes} />
    </div>
  )
}
