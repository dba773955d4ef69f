// Piscina loads its entry point with `require`, and Node aborts the whole process if a thread is ended while it
// requires an ES module. An `import` can be ended at any moment.
module.exports = import("#dist/worker.js").then(
  (worker) => worker.default,
  // Piscina stops replacing threads that fail to start, and would leave their tasks waiting for ever.
  (error) => () => ({ error: `a worker could not start (${error.message.split("\n")[0]}); install aura-sim again` }),
);
