// What typing over a name leads to, with syntax trees alone.
import { describe, expect, test } from "vitest";
import { modelFreeUser } from "../fixtures/modelFree";

/**
 * The user types `fresh` over "⟦…⟧". Each «…» should follow: «old» becomes `fresh`, and «old→text» becomes that text.
 * The first file is the open one.
 */
async function expectRename(marked: Record<string, string>, saved = (text: string) => text) {
  const entries = Object.entries(marked).map(([path, text]) => [path, saved(text)]);
  await using user = modelFreeUser(entries.map(([path, text]) => ({ path, text: text.replace(/→[^»]*|[⟦⟧«»]/g, "") })));
  const [path, text] = entries[0];
  user.open(path);
  user.retype(text.slice(0, text.indexOf("⟧") + 1).replace(/→[^»]*|[«»]/g, ""), "fresh");
  if (await user.predicted()) await user.take();
  expect(user.host.lines.filter((line) => line.startsWith("Next edit:"))).toEqual([]);
  const wanted = (some: string) => some.replace(/«[^«»→]*→([^«»]*)»/g, "$1").replace(/[⟦«][^⟦«⟧»]*[⟧»]/g, "fresh");
  expect(entries.map(([each]) => user.textOf(each))).toEqual(entries.map(([, each]) => wanted(each)));
  expect(await user.predicted()).toBeUndefined();
}

const IN_ONE_FILE: Record<string, Record<string, string>> = {
  "a.ts": {
    "no key that is read from an object": "function f({ ⟦title⟧ }) {\n  return title;\n}\n",
    "a key that is changed to one that exists":
      "function f(o) {\n  const { ⟦size⟧ } = o;\n  return «size» + o.fresh;\n}\n",
    "no static member beside an instance's": "class A {\n  static ⟦make⟧() {}\n  make() { this.make(); }\n}\n",
    "no member that a string names": 'class A {\n  ⟦n⟧ = 1;\n  f() { return this.n + this["n"]; }\n}\n',
    "no use that becomes another kind of thing": "function f(Path) {\n  use(Path);\n  return ⟦Path⟧();\n}\n",
    "members, keys, strings and longer names":
      'function f(⟦name⟧, o) {\n  o.name = { name: «name» };\n  return "name is missing" + nameLength;\n}\n',
    "the next function and a shadowing parameter":
      "function f() {\n  const ⟦v⟧ = 1;\n  xs.map((v) => v + 1);\n  return «v»;\n}\nfunction g() {\n  const v = 2;\n  return v;\n}\n",
    "one parameter a line": "function f(\n  a: string,\n  ⟦b⟧: number,\n): void {\n  use(«b»);\n}\nfunction g(b) {}\n",
    "shorthand keys": "function f(⟦total⟧) {\n  return { «total→total: fresh» };\n}\n",
    "from a use": "function f(o) {\n  const { «total→total: fresh» } = o;\n  use(«total»);\n  return ⟦total⟧ + 1;\n}\n",
    "an export keeps its name": "const ⟦a⟧ = 1;\nexport { «a→fresh as a» };\n",
    "a hoisted variable": "function f() {\n  use(«a»);\n  if (b) {\n    var ⟦a⟧ = 1;\n  }\n}\n",
    "a type beside a value": "export {};\ntype ⟦A⟧ = 1;\nfunction f(A: «A») {\n  return A;\n}\n",
    "a parameter's documentation": "/** @param «a» A a. */\nfunction f(⟦a⟧) {\n  return «a»;\n}\n",
    "a private member": "class A {\n  private ⟦n⟧ = 1;\n  f(n) {\n    return this.«n» + n;\n  }\n}\n",
    "no member of an object whose type is unknown":
      "class A {\n  ⟦n⟧ = 1;\n  f(o) {\n    return this.n + o.n;\n  }\n}\n",
    "no name that is taken": "function f(⟦a⟧, fresh) {\n  return a;\n}\n",
    "no name that an inner scope would capture": "function f(⟦a⟧) {\n  return xs.map((fresh) => a);\n}\n",
    "no name that would hide a global one": "function f(⟦a⟧) {\n  return fresh(a);\n}\n",
    "no use of a global": "function f() {\n  ⟦go⟧(1);\n  go(2);\n}\n",
  },
  "a.jsx": {
    "no element, attribute or text": "function f(⟦b⟧) {\n  return <«b».Item b={«b»}><b>b</b></«b».Item>;\n}\n",
    "no name that would make a component an element": "function f(⟦Item⟧) {\n  return <Item />;\n}\n",
  },
  "größe.py": {
    "no value that is thrown away": "def f(p):\n    a, ⟦_⟧ = p\n    for _ in a: pass\n",
    "no parameter of a function that is passed on": "def f(⟦n⟧):\n    return n\npartial(f, n=1)\n",
    "any script": 'def fläche(⟦長さ⟧):\n    print("😀", «長さ»)\n    return «長さ» * «長さ»\n',
    "a keyword on a line of its own":
      "def f(\n    url,\n    ⟦timeout⟧,\n):\n    get(\n        timeout=«timeout»,\n    )\n",
    "a caller's keyword": "def f(⟦timeout⟧):\n    pass\n\nf(«timeout»=3)\ng(timeout=3)\n",
    "a library's function of the same name": "import json\ndef ⟦load⟧(f):\n    return json.load(f)\n«load»(1)\n",
    "comprehensions and f-strings": 'def f(⟦x⟧):\n    return [x for x in «x»], f"x {«x»}"\n',
    "global and nonlocal":
      "⟦n⟧ = 0\ndef f():\n    global «n»\n    «n» += 1\ndef g():\n    n = 1\n    def h():\n        nonlocal n\n",
    "no built-in name that is read before it is set": "⟦str⟧ = str\nuse(str)\n",
    "an attribute":
      "class A:\n    def __init__(self, n):\n        self.⟦n⟧ = n\n    def f(self):\n        return self.«n»\n",
  },
  "a.go": {
    "a local, a field and a key":
      "package a\nfunc f(o O) T {\n\t⟦n⟧ := o.n\n\tif n := «n» + 1; n > 0 {\n\t\tuse(n)\n\t}\n\treturn T{n: «n»}\n}\nfunc g(n int) {}\n",
    "a map's key": "package a\nfunc f(⟦k⟧ string) M {\n\treturn map[string]int{«k»: 1}\n}\n",
    "no key of a literal whose type is unknown":
      "package a\nfunc f(⟦k⟧ string) []M {\n\tuse(k)\n\treturn []map[string]int{{k: 1}}\n}\n",
    "a second declaration in the same scope":
      "package a\nfunc f() error {\n\ta, ⟦err⟧ := g()\n\tb, «err» := h(a)\n\treturn «err»\n}\n",
    "a receiver": "package a\nfunc (⟦s⟧ *S) f() int {\n\treturn «s».s\n}\nfunc (s *S) g() {}\n",
    "a loop and a closure":
      "package a\nfunc f(xs []int) {\n\tfor _, ⟦x⟧ := range xs {\n\t\tgo func(x int) { use(x) }(«x»)\n\t}\n}\n",
    "a function": "package a\nfunc ⟦load⟧() {}\nfunc main() {\n\t«load»()\n\tlib.load()\n}\n",
    "a type": "package a\ntype ⟦Item⟧ struct{ next *«Item» }\nfunc f(a []«Item») lib.Item { return g(«Item»{}) }\n",
    "no type that is embedded as a field":
      "package a\ntype ⟦Item⟧ struct{}\ntype Box struct{ Item }\nfunc f(b Box) { use(b.Item) }\n",
    "no field": "package a\ntype S struct{ ⟦n⟧ int }\nfunc f(s S) int { return s.n }\n",
  },
  "a.rs": {
    "a format's width": 'fn f(⟦w⟧: usize) {\n    println!("{:>«w»$} {{{«w»}}}", 1);\n}\n',
    "no field that has a getter of its name": "struct U { ⟦n⟧: u8 }\nimpl U {\n    fn n(&self) -> u8 { self.n }\n}\n",
    "no name that a macro's pattern binds": "fn f(⟦v⟧: O) -> bool {\n    matches!(v, Some(v) if v > 1)\n}\n",
    "a binding that is shadowed": "fn f() {\n    let ⟦a⟧ = 1;\n    let a = «a» + 1;\n    use_it(a);\n}\n",
    "macros and format strings": 'fn f(⟦a⟧: u8) {\n    println!("a {«a»} {}", «a».a);\n}\n',
    "shorthand fields": "fn f(⟦x⟧: u8) -> P {\n    P { «x→x: fresh», y: «x» }\n}\n",
    "a pattern":
      "fn f(o: O, v: u8) -> u8 {\n    match o {\n        Some(⟦v⟧) if «v» > 1 => «v»,\n        None => v,\n    }\n}\n",
    "if let": "fn f(v: O) {\n    if let Some(⟦v⟧) = v {\n        g(«v»);\n    } else {\n        g(v);\n    }\n}\n",
    "a closure": "fn f(⟦x⟧: u8) {\n    g(|x| x + 1, |y| «x»);\n}\n",
    "a variant":
      "enum Shape {\n    ⟦Round⟧,\n    Flat,\n}\nimpl Shape {\n    fn f() -> Self {\n        Self::«Round»\n    }\n}\nfn g(s: Shape) -> bool {\n    matches!(s, Shape::«Round»)\n}\n",
    "a struct": "struct ⟦P⟧ { x: u8 }\nimpl «P» {\n    fn new() -> «P» { «P» { x: 1 } }\n}\nfn f() { «P»::new(); }\n",
    "a function": "fn ⟦load⟧() {}\nfn main() {\n    «load»();\n    x.load();\n}\n",
    "no function that an inner module imports":
      "fn ⟦load⟧() {}\nfn main() { load(); }\nmod tests {\n    use super::load;\n}\n",
  },
  "A.java": {
    "no name that a lambda has": "class A {\n  void f(L ⟦xs⟧) { xs.map(fresh -> 1); }\n}\n",
    "no use that may become an inherited field": "class A extends B {\n  void f(L log) { log.a(); ⟦log⟧.b(); }\n}\n",
    "no pattern's variable that hides a field":
      "class A {\n  S s;\n  int f(O o) { if (o instanceof S ⟦s⟧) return s.a; return s.b; }\n}\n",
    "no method that an inner class may inherit":
      "class A {\n  void ⟦start⟧() { new T() { void run() { start(); } }; }\n}\n",
    "a parameter beside a field and a method":
      "class A {\n  int n;\n  void f(int ⟦n⟧) {\n    this.n = «n» + n();\n  }\n  int n() { return n; }\n}\n",
    "a private field":
      "class A {\n  private int ⟦n⟧;\n  A(int n) {\n    this.«n» = n;\n  }\n  int n() { return «n»; }\n}\n",
    "a method":
      "class A {\n  static int ⟦join⟧(int a) { return a; }\n  void f() {\n    «join»(1);\n    A.«join»(2);\n  }\n}\n",
    "no method with overloads": "class A {\n  void ⟦go⟧(int a) {}\n  void go() {}\n  void f() { go(); go(1); }\n}\n",
    "a loop and a lambda": "class A {\n  void f() {\n    for (var ⟦x⟧ : xs) g(y -> «x»);\n    g(x -> x);\n  }\n}\n",
    "a local that hides a field from its line on":
      "class A {\n  int n;\n  void f() {\n    g(n);\n    int ⟦n⟧ = 1;\n    g(«n»);\n  }\n}\n",
    "a class and its constructor": "class ⟦B⟧ {\n  «B»() {}\n  «B» copy() { return new «B»(); }\n}\n",
    "an enum's constant": "enum E { ⟦ON⟧, OFF }\nclass A {\n  E e = E.«ON»;\n}\n",
    "no constant that a switch names alone":
      "enum E { ⟦ON⟧, OFF }\nclass A {\n  void f(E e) {\n    switch (e) { case ON: g(E.ON); }\n  }\n}\n",
  },
  "A.cs": {
    "a parameter and its callers":
      'class A {\n  int n;\n  void F(int ⟦n⟧) {\n    this.n = «n»;\n    G(n: «n», $"n {«n»}");\n  }\n  void H() { F(«n»: 1); }\n}\n',
    initializers:
      "class A {\n  void F() {\n    var ⟦Size⟧ = 1;\n    G(new B { Size = «Size» }, new { «Size→Size = fresh» });\n  }\n}\n",
    "a property": "class A {\n  public int ⟦Size⟧ { get; set; }\n  int F() => «Size» + this.«Size»;\n}\n",
    "a loop and a lambda":
      "class A {\n  void F() {\n    foreach (var ⟦x⟧ in xs) G(y => «x»);\n    G(x => x);\n  }\n}\n",
    "out and is":
      "class A {\n  int F(string s) {\n    if (!int.TryParse(s, out var ⟦n⟧)) return 0;\n    return «n»;\n  }\n}\n",
    "a class and its constructor": "class ⟦B⟧ {\n  public «B»() {}\n  «B» Copy() => new «B»();\n}\n",
    "no property named as its type":
      "class A {\n  Colour ⟦Colour⟧ { get; }\n  void F() { G(Colour.Red); G(Colour); }\n}\n",
  },
  "a.c": {
    "no local that a macro's body spells": "#define NEXT (n + 1)\nint f(int ⟦n⟧) { return NEXT + n; }\n",
    "a local that a macro's parameter is named as": "#define TWICE(n) (n + n)\nint f(int ⟦n⟧) { return TWICE(«n»); }\n",
    "a pointer beside a member": "int f(struct s *⟦p⟧) {\n  { int p = 1; g(p); }\n  return «p»->p;\n}\nint g(int p);\n",
    "a function and its prototype":
      "static int «sq»(int);\nstatic int ⟦sq⟧(int x) { return x * x; }\nint main() { return «sq»(2); }\n",
    "a designator": "void f(int ⟦x⟧) {\n  struct p a = { .x = «x» };\n}\n",
    "a macro": "#define ⟦MAX⟧ 3\n#ifdef «MAX»\nint a[«MAX»];\n#endif\n",
    "no name that a macro's body spells": "int ⟦n⟧;\n#define NEXT (n + 1)\nint f() { return n; }\n",
    "a struct's tag is not a variable": "void f() {\n  struct stat ⟦stat⟧;\n  g(&«stat», sizeof(struct stat));\n}\n",
  },
  "a.cpp": {
    "no function with overloads": 'void log(const char *s);\nvoid ⟦log⟧(int n) {}\nvoid f() { log("a"); }\n',
    "a reference, a loop and a capture":
      "void f(const V &⟦v⟧) {\n  for (auto v : «v») g(v);\n  auto h = [&«v»](int i) { return «v»[i]; };\n}\n",
    "a constructor's parameter": "struct A {\n  int n;\n  A(int ⟦n⟧) : n(«n») {}\n};\n",
    "a member": "class A {\n  int ⟦n⟧;\n  A(int n) : «n»(n) {}\n  int f() { return «n» + this->«n»; }\n};\n",
    "a parameter of a method outside its class": "int A::f(int ⟦n⟧) {\n  return «n» + std::n;\n}\n",
    "a class": "class ⟦A⟧ {\n  «A»();\n  ~«A»();\n};\n«A»::«A»() {}\n«A» make();\n",
    "no class that a constructor names as its base": "struct ⟦A⟧ {};\nstruct B : A {\n  B() : A() {}\n};\n",
    "several declarators": "void f() {\n  int a = 1, *⟦b⟧ = &a;\n  g(«b»);\n}\n",
    "an object that looks like a prototype's parameter":
      "void f(int ⟦n⟧) {\n  std::vector<int> v(«n»);\n  g(«n»);\n}\n",
  },
  "a.json": {
    "the records of one list": '{\n  "a": [{ "«k»": 1 }, { "⟦k⟧": "k", "in": { "k": 2 } }],\n  "b": [{ "k": 3 }]\n}\n',
  },
};

describe.each(Object.entries(IN_ONE_FILE))("in %s", (path, cases) => {
  test.each(Object.entries(cases))("%s", async (_name, marked) => {
    await expectRename({ [path]: marked });
    await expectRename({ [path]: marked }, (text) => text.trimEnd().replaceAll("\n", "\r\n"));
  });
});

test.each(
  Object.entries({
    "imports of every kind": {
      "lib.ts": "export function ⟦load⟧() {}\n",
      "a.ts": 'import {\n  other,\n  «load»,\n} from "./lib";\n«load»(JSON.load);\n',
      "b.ts": 'import * as lib from "./lib.js";\nlib.«load»(3);\n',
      "in folder/c.ts": 'import { «load» as read } from "../lib";\nread();\nfunction load() {}\n',
      "d.ts": 'import { load } from "./elsewhere";\nload();\n',
    },
    "nothing if the module is passed on": {
      "lib.ts": "export function ⟦load⟧() {}\nload();\n",
      "a.ts": 'import * as lib from "./lib";\nconst { load } = lib;\n',
    },
    "nothing if a barrel may pass it on": {
      "lib.ts": "export function ⟦load⟧() {}\nload();\n",
      "index.ts": 'export * from "@/lib";\n',
      "a.ts": 'import { load } from "./index";\n',
    },
    "nothing if a test patches it by name": {
      "lib.py": "def ⟦load⟧():\n    load()\n",
      "a.py": 'patch("lib.load")\n',
    },
    "nothing if the package has the new name": {
      "a.go": "package a\nfunc ⟦load⟧() { load() }\n",
      "b.go": "package a\nfunc fresh() {}\n",
    },
    "nothing from a use, if the new name can be imported": {
      "a.ts": "export function f(load) {\n  load();\n  ⟦load⟧();\n}\n",
      "b.ts": "export function fresh() {}\n",
    },
    "a re-export": {
      "lib/core.ts": "export const ⟦load⟧ = 1;\n",
      "lib/index.ts": 'export * from "./core";\n',
      "a.ts": 'import { «load» } from "./lib";\nuse({ «load→load: fresh» });\n',
    },
    "Python's modules": {
      "lib.py": "def ⟦load⟧(n):\n    pass\n",
      "lib.pyi": "def «load»(n: int) -> None: ...\n",
      "a.py": "import json, lib\nlib.«load»(3)\njson.load(f)\n",
      "b.py": "from lib import (\n    «load»,\n)\n«load»(1)\n",
      "c.py": "def load():\n    pass\nload()\n",
    },
    "a keyword in another module": {
      "lib.py": "def get(⟦timeout⟧):\n    pass\n",
      "a.py": "import lib, requests\nlib.get(«timeout»=3)\nrequests.get(timeout=3)\n",
    },
    "a static method's callers": {
      "Util.java": "class Util {\n  static void ⟦joinValues⟧() {}\n}\n",
      "A.java": "class A {\n  void f() { Util.«joinValues»(); }\n}\n",
    },
    "nothing if an importer has the new name already": {
      "lib.ts": "export function ⟦load⟧() {}\nload();\n",
      "a.ts": 'import { load } from "./lib";\nconst fresh = load();\n',
    },
    "nothing if only a build's settings say what an import means": {
      "lib.ts": "export function ⟦load⟧() {}\nload();\n",
      "a.ts": 'import { load } from "@/lib";\n',
    },
    "nothing if another file of the package may mean it": {
      "a.go": "package a\nfunc ⟦load⟧() { load() }\n",
      "b.go": "package a\nfunc f() { load() }\n",
    },
  }),
)("across closed files: %s", (_name, files) => expectRename(files));

test("the offer says how many uses it renames, and in how many files", async () => {
  await using user = modelFreeUser([
    { path: "lib.py", text: "def load():\n    load()\n" },
    { path: "a.py", text: "from lib import load\nload()\n" },
  ]);
  user.open("lib.py");
  user.retype("⟦load⟧", "read");
  await user.settled();
  expect(user.nextEdits.current).toMatchObject({ manner: "atOnce", summary: "renames 3 uses in 2 files" });
  user.host.write("a.py", "from lib import load\n");
  expect(user.nextEdits.take([...user.host.documents.values()])).toBeUndefined();
});

test("a notebook's cells share their names", async () => {
  const texts = ["%time\nrows = load()\n", "print(rows)\n", "def f(rows):\n    return rows\n"];
  await using user = modelFreeUser(texts.map((text, i) => ({ path: `${i}.py`, text })));
  const [first, ...after] = user.host.documents.values();
  Object.assign(first, { neighbours: { before: [], after } });
  user.open("0.py");
  user.retype("⟦rows⟧", "table");
  await user.take();
  expect(after.map(({ text }) => text)).toEqual(["print(table)\n", texts[2]]);
});

test("a rename outlasts another edit of its line", async () => {
  await using user = modelFreeUser([{ path: "a.ts", text: "export function f(a: string) {\n  return a;\n}\n" }]);
  user.open("a.ts");
  user.retype("(⟦a⟧", "id");
  user.retype("⟦string⟧", "number");
  expect(await user.takeAll()).toContain("return id;");
});

test("a file that Git comes to ignore while the name is typed is not changed", async () => {
  await using user = modelFreeUser([
    { path: "lib.py", text: "def load():\n    pass\n" },
    { path: "a.py", text: "from lib import load\n" },
  ]);
  user.open("lib.py");
  user.retype("⟦load⟧", "rea");
  expect(await user.predicted()).toBe("from lib import rea");
  user.host.write(".gitignore", "a.py\n");
  user.retype("rea⟦⟧", "d");
  expect(await user.predicted()).toBeUndefined();
});
