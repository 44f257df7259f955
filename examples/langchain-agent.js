// taskdeck run -- node examples/langchain-agent.js "Plan a picnic for six"
import { createAgent, todoListMiddleware } from 'langchain'

const agent = createAgent({ model: 'anthropic:claude-sonnet-4-6', middleware: [todoListMiddleware()] })
const input = { messages: [{ role: 'user', content: process.argv[2] }] }

for await (const chunk of await agent.stream(input, { streamMode: ['values', 'updates'], subgraphs: true })) {
  console.log(JSON.stringify(chunk))
}
