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

export const REPORTS_FILES = {
  'src/routes.ts': `import { listOrders } from './orders'

router.get('/orders', listOrders)
`,
  'README.md': '# Reports\n\nWhat the shop has sold, for those who keep its books.\n',
}

export const COLUMNS = `export const COLUMNS = {
  Order: (order: Order) => order.number,
  Date: (order: Order) => order.placedAt.toISOString(),
  Customer: (order: Order) => order.customer.name,
  Total: (order: Order) => (order.cents / 100).toFixed(2),
}
`

export const ENCODER = `import { COLUMNS } from './columns'

const field = (text: string) => text
const line = (fields: string[]) => fields.map(field).join(',') + '\\r\\n'

export async function* asCsv(orders: AsyncIterable<Order>) {
  yield line(Object.keys(COLUMNS))
  for await (const order of orders) yield line(Object.values(COLUMNS).map((read) => read(order)))
}
`

export const ORDER_STREAM = `export async function* ordersIn(month: Month) {
  for (let page = await firstPage(month); page.length > 0; page = await pageAfter(page)) yield* page
}
`

export const DOWNLOAD = `export const download: Handler = (request, response) =>
  pipeline(asCsv(ordersIn(monthOf(request))), response.attachment('orders.csv'))
`

export const EXPORT_GUIDE = `# Exporting orders

\`GET /orders.csv?month=2026-03\` gives a row for each order: its number, date, customer and total.
`
