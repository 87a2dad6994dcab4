/** Prints one line for each test as it finishes. */
export default async function* report(events) {
  let [passed, failed] = [0, 0];
  for await (const { type, data } of events) {
    if (type === "test:pass") {
      passed++;
      yield `✔ ${data.name}\n`;
    } else if (type === "test:fail") {
      failed++;
      const { cause, message } = data.details.error;
      const why = cause?.code === "ERR_ASSERTION" ? `got ${cause.actual}, expected ${cause.expected}` : message;
      yield `✖ ${data.name}: ${why}\n`;
    } else if (type === "test:stderr") {
      yield data.message;
    }
  }
  yield `${passed} passed, ${failed} failed\n`;
}
