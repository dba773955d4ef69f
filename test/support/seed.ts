import fc from "fast-check";

// The same cases on every run. AURA_SEED explores others, and AURA_RUNS tries more of them.
fc.configureGlobal({ seed: Number(process.env.AURA_SEED ?? 1), numRuns: Number(process.env.AURA_RUNS ?? 100) });
