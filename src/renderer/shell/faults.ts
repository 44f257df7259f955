import { traceOf } from '../../core/error-trace'

export const reportFault = (error: unknown) =>
  void window.taskdeck.request({ type: 'log-error', text: `In the window: ${traceOf(error)}` })

export function reportUncaughtFaults(): void {
  // With no `error`, it is only the browser's remark on a ResizeObserver.
  addEventListener('error', ({ error }) => (error ? reportFault(error) : undefined))
  addEventListener('unhandledrejection', ({ reason }) => reportFault(reason))
}
