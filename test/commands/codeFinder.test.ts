// Which code a command works on, when the user has selected none.
import { expect, test } from "vitest";
import { openSession } from "../fixtures/session";

/** In `marked`, "▮" is the cursor and «» is what should be found. */
async function found(path: string, marked: string, kind = "any") {
  const user = openSession({ draftModel: "none" });
  const document = user.open(path, marked.replace(/[«»]/g, ""));
  const { offset } = user.session.typing.current;
  const { code } = await user.session.commands.finder.codeIfAny(document, { start: offset, end: offset }, kind);
  expect(code && document.slice(code.start, code.end)).toBe(marked.replace("▮", "").split(/[«»]/)[1]);
}

test.each([
  ["a.py", "class A:\n«    def f(self):\n        if a:\n            ▮b()\n\n        c()»\n\n    def g(): pass"],
  ["a.py", '«def f():\n    ▮a = """\ntext\n"""\n    return a»\nb'],
  ["a.py", '«def f(a):\n    raise ValueError(\n        ▮"no"\n    )»\n'],
  ["a.py", "a()\n«@route(\n    1,\n)\ndef f():\r\n    ▮pass»\r\n"],
  ["a.py", "a = 1\n▮b = 2"],
  ["a.c", "«int f(int a)\n{\n  while (a) {\n    ▮a--;\n  }\n}»\nint g;"],
  ["a.c", "«int f() {\n#if A\n  ▮a();\n#endif\n}»"],
  ["a.ts", "«export const f = (a) => {\n  ▮a();\n};»\nf();"],
  ["a.ts", "class A {\n«  @Get({\n    b: 1,\n  })\n  f() {\n    ▮g();\n  }»\n}"],
  ["a.rs", "«#[inline]\n▮fn f(\n  a: u8,\n) {\n  a\n}»"],
  ["a.cs", "class A {\n«  [Fact]\n  void F() {\n    ▮G();\n  }»\n}"],
  ["a.rb", "class A\n«  def f\n    ▮g\n  end»\nend\n"],
  ["a.php", "<?php\n«function f() {\n  ▮g();\n}»\n"],
  ["a.sh", "«f() {\n  ▮ls\n}»\nf\n"],
])("the function in %s: %j", (path, marked) => found(path, marked));

test.each([
  ["a.js", "«function outer(xs) {\n  xs.map((x) => {\n    ▮go();\n  });\n}»"],
  ["a.js", "«function outer(xs) {\n  const ys = xs.map(function (x) {\n    ▮go();\n  });\n}»"],
  ["a.go", "«func (s *Stack) Sort() {\n\tsort.Slice(xs, func(i, j int) bool {\n\t\t▮return a\n\t})\n}»"],
  ["a.java", "class A {\n«  void f() {\n    xs.forEach(x -> {\n      ▮go();\n    });\n  }»\n}"],
  ["a.rs", "«fn f() {\n    let ys = xs.iter().map(|x| {\n        ▮go()\n    });\n}»"],
  ["a.cpp", "«void f() {\n  std::for_each(b, e, [&](int x) {\n    ▮go();\n  });\n}»"],
  ["a.cs", "class A {\n«  void F() {\n    using (var file = Open(path)) {\n      ▮Go();\n    }\n  }»\n}"],
  ["a.ts", "function outer() {\n«  const inner = async (x: number): Promise<void> => {\n    ▮go();\n  };»\n}"],
  ["a.js", "const handlers = {\n«  onClick: function (x) {\n    ▮go();\n  },»\n};"],
])("the named function in %s: %j", (path, marked) => found(path, marked, "named"));
