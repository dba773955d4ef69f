// Piscina loads its entry point with `require`, and Node aborts the whole process if a thread is ended while it
// requires an ES module. An `import` can be ended at any moment.
module.exports = import("#dist/worker.js").then(
  (worker) => worker.default,
  // Piscina stops replacing threads that fail to start, and would leave their tasks waiting for ever.
  (error) => () => ({ error: explain(error) }),
);

function explain({ name, message }) {
  // Aura's own errors have their remedy.
  if (name === "RunError") return `a worker could not start: ${message}`;
  return `a worker could not start (${message.split("\n")[0]}); install aura-sim again`;
}
