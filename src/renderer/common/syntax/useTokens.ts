// Code is coloured in a worker that starts at the first need, so no grammar can slow the start or hold up a frame.
import './syntax.css'
import { useEffect, useState } from 'react'
import { memoised } from '../../../core/memoised'
import type { Code, Token } from './protocol'

const waiting = new Map<number, (tokens: Token[][]) => void>()
const finished = new WeakMap<Code, Token[][]>()
let worker: Worker | undefined
let lastId = 0

function startWorker(): Worker {
  const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
  started.onmessage = ({ data: { id, tokens } }: MessageEvent<{ id: number; tokens: Token[][] }>) => {
    waiting.get(id)?.(tokens)
    waiting.delete(id)
  }
  return started
}

const tokensOf = memoised(async (code: Code) => {
  const tokens = await new Promise<Token[][]>((resolve) => {
    waiting.set(++lastId, resolve)
    ;(worker ??= startWorker()).postMessage({ id: lastId, code })
  })
  finished.set(code, tokens)
})

/** The tokens of each line, once they are known. They are kept for as long as `code` is. */
export function useTokens(code: Code): Token[][] | undefined {
  const tokens = finished.get(code)
  const [, setArrived] = useState<Code>()
  useEffect(() => {
    if (!tokens) void tokensOf(code).then(() => setArrived(code))
  }, [code, tokens])
  return tokens
}

/** A file with no extension, such as a Makefile, goes by its name. */
export const languageOf = (path: string) => (path.split(/[./]/).at(-1) ?? '').toLowerCase()
