export { type CheckOptions, checkNode, NodeCheckError, type NodeRule } from "./testing/check-node.js";
