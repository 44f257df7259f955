// The better figure of the two peers, as docs/performance.md gives them.
export const PEERS = { fileToScreenMs: 1_170, firstRowMs: 3_900, cpuPercent: 46 }
