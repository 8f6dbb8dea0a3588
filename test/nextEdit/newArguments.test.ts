// Where a new parameter leads, and what is written there.
import { expect, test } from "vitest";
import { modelFreeUser } from "../fixtures/modelFree";

/** The user types what stands in "⟦…⟧", and each «…» should follow. */
test.each([
  [
    "a.js",
    "function log(message⟦, level⟧) {}\nfunction f(level) {\n  console.log(m);\n  Math.log(10);\n  log(m«, level»);\n}\n",
  ],
  ["a.ts", "class A {\n  constructor(⟦size: number⟧) {}\n}\nconst size = 1;\nnew A(«size»);\n"],
  ["a.ts", "function f(a⟦, b = 1⟧) {}\nconst b = 2;\nf(1);\n"],
  ["a.js", "function f(a⟦, b⟧) {}\nconst b = 2;\nf(...all);\n"],
  ["a.py", 'def send(to⟦, level⟧):\n    pass\nlevel = 1\nsend(to="b"«, level=level»)\n'],
  ["a.py", "class A:\n    def f(self, ⟦n, ⟧a):\n        pass\n    def g(self, n):\n        self.f(«n, »1)\n"],
  ["a.py", "def area(w, h⟦, scale⟧):\n    pass\narea(2, 3)\nscale = 1\n"],
  ["a.go", "package a\nfunc f(a int⟦, b int⟧) {}\nfunc g(b int) {\n\tf(1«, b»)\n\tlib.f(1)\n}\n"],
  ["a.rs", "fn f(a: u8⟦, b: u8⟧) {}\nfn g(b: u8) {\n    f(1«, b»);\n    x.f(1);\n}\n"],
  ["A.java", "class A {\n  void f(int a⟦, int b⟧) {}\n  void g(int b) {\n    f(1«, b»);\n    x.f(1);\n  }\n}\n"],
  ["A.java", "class A {\n  void f() {}\n  void f(int a⟦, int b⟧) {}\n  void g(int b) {\n    f();\n  }\n}\n"],
  ["A.cs", "class A {\n  void F(int a⟦, int b⟧) {}\n  void G(int b) {\n    F(a: 1«, b: b»);\n  }\n}\n"],
  ["a.py", "def send(to, ⟦level, ⟧retry=False):\n    pass\nlevel = 1\nsend(1«, level», True)\n"],
  ["A.cs", "class A {\n  void F(int a⟦, int b⟧) {}\n  void F(E e) {}\n  void G(int b) {\n    F(e);\n  }\n}\n"],
  ["a.c", "void f(int a⟦, char *b⟧) {}\nvoid g(char *b) {\n  f(1«, b»);\n}\n"],
])("in %s: %j", async (path, marked) => {
  await using user = modelFreeUser([{ path, text: marked.replace(/[⟦«][^⟦«⟧»]*[⟧»]/g, "") }]);
  const [before, typed] = marked.split(/[⟦⟧]/);
  user.open(path);
  user.retype(`${before}⟦⟧`, typed);
  expect(await user.takeAll()).toBe(marked.replace(/[⟦⟧«»]/g, ""));
});

test("with no value in scope Tab only jumps, and what the user types there goes to the other calls", async () => {
  await using user = modelFreeUser([
    { path: "lib.py", text: "def area(w, h):\n    pass\narea(2, 3)\narea(4, 5)\n" },
    { path: "a.py", text: "import lib, geo\nlib.area(6, 7)\ngeo.area(8, 9)\n" },
  ]);
  user.open("lib.py");
  user.retype("w, h⟦⟧", ", scale");
  await user.settled();
  expect(user.nextEdits.current).toMatchObject({ manner: "jump", line: 2, summary: "give area its scale" });
  await user.take();
  const { offset } = user.session.typing.current;
  user.typeOver(offset, offset, ", 1.5");
  await user.takeAll();
  expect(user.textOf("lib.py")).toContain("area(2, 3, 1.5)\narea(4, 5, 1.5)\n");
  expect(user.textOf("a.py")).toContain("lib.area(6, 7, 1.5)\ngeo.area(8, 9)\n");
});

test("an example that names a variable is not repeated where that variable is missing", async () => {
  const text = "function f(a) {}\nfunction g(user) {\n  f(1);\n}\nfunction h() {\n  f(2);\n}\n";
  await using user = modelFreeUser([{ path: "a.js", text }]);
  user.open("a.js");
  user.retype("f(a⟦⟧", ", id");
  await user.settled();
  user.retype("f(1⟦⟧", ", user.id");
  await user.settled();
  expect(user.nextEdits.current).toMatchObject({ manner: "jump", line: 5 });
});
