// What the demo's repositories hold at the start, and what its agents add.

export const API_FILES = {
  'src/server.ts': `import express from 'express'
import { api } from './api'
import { authenticate } from './keys'

const router = express()
router.use(express.json())
router.get('/health', (_, response) => response.sendStatus(204))
router.use('/v1', api)

router.listen(Number(process.env.PORT ?? 8080))
`,
  'docs/api.md': '# API\n\nSend your key in `X-Api-Key`.\n\n## Errors\n\nEach has a `code` and a `message`.\n',
  'openapi.yaml': 'responses:\n  200: The result\n  401: The key is not known\n',
}

export const LIMITER = `export function limit(perMinute: number): Handler {
  const hits = new SlidingWindow(60_000)
  return (request, response, next) => {
    if (hits.add(request.apiKey) <= perMinute) return next()
    response.set('Retry-After', hits.secondsLeft(request.apiKey)).sendStatus(429)
  }
}
`

export const LIMITER_TEST = `it('answers 429 with Retry-After', async () => {
  for (let count = 0; count < 100; count++) await get('/v1/orders')
  const { status, headers } = await get('/v1/orders')
  expect([status, headers['retry-after']]).toEqual([429, '60'])
})
`

export const NEW_SPECIFICATION = `${API_FILES['openapi.yaml']}  429: Too many requests; see Retry-After\n`

export const SHOP_FILES = {
  'test/checkout.test.ts': `it('pays for an order', async () => {
  const order = await checkOut(cart)
  await sleep(200)
  expect(order.state).toBe('paid')
})
`,
}

export const BILLING_FILES = {
  'db/schema.sql': 'create table invoices (\n  id bigint primary key,\n  total float not null\n);\n',
}
