import type { Code } from './protocol'
import { tokenise } from './tokenise'

addEventListener('message', ({ data }: MessageEvent<{ id: number; code: Code }>) =>
  postMessage({ id: data.id, tokens: tokenise(data.code) }),
)
