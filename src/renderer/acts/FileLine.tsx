import './file-line.css'
import type { FileChange, FileKind } from '../../core/changes/files'
import { Counts } from '../common/Counts'
import { Literal } from '../common/Literal'

const KIND_WORDS: Record<FileKind, string | undefined> = {
  text: undefined,
  binary: 'binary',
  image: 'image',
  link: 'link',
  submodule: 'submodule',
  lfs: 'LFS',
  'too-large': 'too large to keep',
}

function fateOf({ before, after }: FileChange): string | undefined {
  if (before && after) return before.mode === after.mode ? undefined : 'mode changed'
  // A file that is known only from editing calls has neither side.
  return after ? 'new' : before && 'deleted'
}

/** A changed file on one line: its path, what became of it, and its counts. */
export function FileLine({ file, note }: { file: FileChange; note?: string }) {
  const words = [fateOf(file), KIND_WORDS[file.kind], note].filter(Boolean).join(', ')
  return (
    <span className="file-line">
      <span className="file-line-path">
        <Literal text={file.from === undefined ? file.path : `${file.from} → ${file.path}`} />
      </span>{' '}
      {words && <span className="muted">{words} </span>}
      {file.added + file.removed > 0 && <Counts added={file.added} removed={file.removed} />}
    </span>
  )
}
