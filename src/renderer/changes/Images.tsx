import { useCallback, useState } from 'react'
import type { ChangedFile } from '../../core/changes/review'
import { messageOf } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import { formatBytes } from './facts'

interface Props {
  agentId: string
  scope: string
  file: ChangedFile
}

function Side({ agentId, scope, file, side }: Props & { side: 'before' | 'after' }) {
  const { id: fileId, bytesBefore, bytesAfter } = file
  const read = useCallback(
    (): Promise<{ url?: string; error?: string }> =>
      ask({ type: 'read-file', agentId, scope, fileId, side }).then(
        (url) => ({ url }),
        (error) => ({ error: messageOf(error) }),
      ),
    [agentId, scope, fileId, side],
  )
  const { url, error } = useLatestAnswer(read) ?? {}
  const [drawn, setDrawn] = useState<{ url?: string; size?: string }>({})
  const problem = error ?? (url && drawn.url === url && !drawn.size ? 'This image cannot be drawn.' : undefined)
  const [name, bytes] = side === 'before' ? ['Before', bytesBefore] : ['After', bytesAfter]
  return (
    <figure data-side={side}>
      <div>
        {problem && <p className="danger">{problem}</p>}
        {url && !problem && (
          <img
            src={url}
            alt={`The image ${side} the change`}
            onLoad={({ currentTarget: image }) =>
              setDrawn({ url, size: `${image.naturalWidth} × ${image.naturalHeight}` })
            }
            onError={() => setDrawn({ url })}
          />
        )}
      </div>
      <figcaption>
        {[name, drawn.size, bytes !== undefined && formatBytes(bytes)].filter(Boolean).join(' · ')}
      </figcaption>
    </figure>
  )
}

export function Images(props: Props) {
  return (['before', 'after'] as const).map((side) => props.file[side] && <Side key={side} {...props} side={side} />)
}
