// The baseline for reading a transcript: every line, parsed.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

let records = 0
for await (const line of createInterface({ input: createReadStream(process.argv[2]) })) if (JSON.parse(line)) records++
console.log(records)
