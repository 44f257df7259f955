/** For a function of one value that is never changed, only replaced. An answer lasts as long as its value does. */
export function memoised<Value extends object, Answer>(work: (value: Value) => Answer): (value: Value) => Answer {
  const answers = new WeakMap<Value, Answer>()
  return (value) => {
    if (!answers.has(value)) answers.set(value, work(value))
    return answers.get(value) as Answer
  }
}
