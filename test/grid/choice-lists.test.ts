import fc from "fast-check";
import { expect, test } from "vitest";
import { axesOf, listText } from "../../src/grid/axis.js";

const read = (options, kind) =>
  axesOf({ name: "s", params: [{ name: "kind", type: "choice", default: options[0], options }] }, { kind })[0].choices;

test("any list of choices can be written, and read again", () => {
  const choice = fc.string({ unit: fc.constantFrom(..."a,\" \\=-'\n"), maxLength: 4 });
  fc.assert(
    fc.property(fc.uniqueArray(choice, { minLength: 1 }), fc.nat(), (options, count) => {
      const values = options.slice(0, 1 + (count % options.length));
      expect(read(options, listText(values, options))).toEqual(values);
    }),
  );
});

test.each([
  ["a,b", ["a,b"]],
  ['"a","b"', ["a", "b"]],
  ['b, "a,b" ,a', ["b", "a,b", "a"]],
  ['"q",a', ['"q"', "a"]],
])("%s is %j", (text, values) => {
  expect(read(["a", "b", "a,b", '"q"'], text)).toEqual(values);
});

test("a list that splits a choice says how to quote it", () => {
  expect(() => read(["x,y", "z"], "x,y,z")).toThrow(`in quotes, as in 'kind="x,y",...'`);
});
