// An MCP server whose tools ask the user something, and return the answer.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const server = new McpServer({ name: 'asking', version: '1.0.0' })
const asking = (name, request) =>
  server.registerTool(name, {}, async () => ({
    content: [{ type: 'text', text: JSON.stringify(await server.server.elicitInput(request)) }],
  }))

asking('form', {
  message: 'Where should this be deployed?',
  requestedSchema: {
    type: 'object',
    required: ['service', 'region'],
    properties: {
      service: { type: 'string', title: 'Service', description: 'As it is named in the cluster' },
      region: {
        type: 'string',
        title: 'Region',
        oneOf: [
          { const: 'eu', title: 'Europe' },
          { const: 'us', title: 'America' },
        ],
      },
      copies: { type: 'integer', title: 'Copies', minimum: 1, default: 2 },
      note: { type: 'string', title: 'Note' },
      checks: { type: 'array', title: 'Checks', items: { type: 'string', enum: ['lint', 'load'] } },
      isDryRun: { type: 'boolean', title: 'Dry run' },
    },
  },
})
asking('link', {
  mode: 'url',
  message: 'Log in to go on.',
  url: 'https://example.invalid/login',
  elicitationId: 'login',
})
await server.connect(new StdioServerTransport())
