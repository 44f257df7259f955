/**
 * Caches a function of one object that is never changed, only replaced. An answer lasts as long as its object does.
 * A caller that can derive the next value's answer from the last one's puts it in `answers`.
 */
export function memoised<Value extends object, Answer>(work: (value: Value) => Answer) {
  const answers = new WeakMap<Value, Answer>()
  const answerFor = (value: Value) => {
    if (!answers.has(value)) answers.set(value, work(value))
    return answers.get(value) as Answer
  }
  return Object.assign(answerFor, { answers })
}
