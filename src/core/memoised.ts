/**
 * Caches a function of one object that is never changed, only replaced. An answer lasts as long as its object does.
 * A caller that can derive the next value's answer from the last one's puts it in `answers`.
 */
export function memoised<Value extends object, Answer>(work: (value: Value) => Answer) {
  const answers = new WeakMap<Value, Answer>()
  const answerFor = (value: Value) => {
    const known = answers.get(value)
    if (known !== undefined || answers.has(value)) return known as Answer
    const answer = work(value)
    answers.set(value, answer)
    return answer
  }
  return Object.assign(answerFor, { answers })
}
