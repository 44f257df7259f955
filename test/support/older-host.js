import { join } from 'node:path'

const PRELOAD = `const { parse } = JSON
JSON.parse = (...args) => {
  const value = parse(...args)
  if (value?.request?.type === 'hello' && !value.request.env?.IS_OLDER) value.request.version++
  return value
}`

/** Variables for a client. The host that it starts takes any client without them for one of a later version. */
export function olderVersion(sandbox) {
  sandbox.write('older.cjs', PRELOAD)
  return { IS_OLDER: '1', NODE_OPTIONS: `--require ${join(sandbox.home, 'older.cjs')}` }
}
