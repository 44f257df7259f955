import { useCallback, useId, useState } from 'react'
import { THIS_MACHINE } from '../../core/protocol/links'
import { onKeys, stepThrough } from '../common/keys'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import { useShortFolder } from '../state/host-state'

const OFFERS_SHOWN = 6

interface OffersProps {
  label: string
  keys: string
  folders: string[]
  onPick: (folder: string) => void
}

function Offers({ label, keys, folders, onPick }: OffersProps) {
  if (folders.length === 0) return null
  return (
    <div className="recent-folders" role="group" aria-label={label}>
      {folders.slice(0, OFFERS_SHOWN).map((folder) => (
        <button
          key={folder}
          type="button"
          className="chip truncate"
          // Not a Tab stop: the field's arrows reach these, and the fields below stay the same number of Tabs away.
          tabIndex={-1}
          title={folder}
          onClick={() => onPick(folder)}
        >
          {folder}
        </button>
      ))}
      <kbd aria-hidden>{keys}</kbd>
    </div>
  )
}

interface Props {
  folder: string
  /** Undefined while it cannot be asked. */
  machine?: string
  recents: string[]
  takesFocus: boolean
  onChange: (folder: string) => void
}

/** The folders that what is typed could go on to. */
function useCompletions(typed: string, machine: string | undefined): string[] {
  const complete = useCallback(
    async () => (machine === undefined ? [] : ask({ type: 'complete-folder', machine, typed }).catch(() => [])),
    [machine, typed],
  )
  const lower = typed.toLowerCase()
  return useLatestAnswer(complete)?.filter((path) => path !== typed && path.toLowerCase().startsWith(lower)) ?? []
}

export function FolderField({ folder, machine, recents, takesFocus, onChange }: Props) {
  const shorten = useShortFolder(machine)
  const id = useId()
  const [isTyping, setTyping] = useState(false)
  const completions = useCompletions(folder, isTyping ? machine : undefined)
  const [completion] = completions
  const choose = (chosen: string, goesOn = false) => {
    setTyping(goesOn)
    onChange(chosen)
  }
  const browse = async () => {
    const picked = await window.taskdeck.pickFolder()
    if (picked) choose(shorten(picked))
  }
  const recall = (step: number) => {
    const at = recents.map(shorten).indexOf(folder)
    const recent = stepThrough(recents, at === -1 ? -Math.max(0, step) : at, step)
    if (recent) choose(shorten(recent))
  }

  return (
    <>
      <label htmlFor={id}>Folder</label>
      <div className="folder-field">
        <input
          id={id}
          className="field"
          value={folder}
          placeholder="~/code/project"
          required
          autoFocus={takesFocus}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => choose(target.value, true)}
          onKeyDown={(event) =>
            onKeys(event, {
              ArrowDown: () => recall(1),
              ArrowUp: () => recall(-1),
              ArrowRight: () =>
                completion !== undefined &&
                event.currentTarget.selectionStart === folder.length &&
                choose(`${completion}/`, true),
            })
          }
        />
        <button type="button" className="button" disabled={machine !== THIS_MACHINE} onClick={() => void browse()}>
          Browse…
        </button>
      </div>
      {completion === undefined ? (
        <Offers label="Recent folders" keys="↑ ↓" folders={recents.map(shorten)} onPick={choose} />
      ) : (
        <Offers
          label="Folders that fit"
          keys="→"
          folders={completions}
          onPick={(picked) => choose(`${picked}/`, true)}
        />
      )}
    </>
  )
}
