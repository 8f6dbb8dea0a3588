// Changes that people make, each with the file that taking every prediction should leave. "⟦…⟧" is typed over.
export interface Case {
  name: string;
  path: string;
  text: string;
  edits: [marked: string, typed: string][];
  wanted: string;
}

function rename(name: string, path: string, text: string, marked: string, typed: string, keeps = /^$/): Case {
  const old = marked.split(/[⟦⟧]/)[1];
  const lines = text.split("\n").map((line) =>
    keeps.test(line)
      ? line
      : line
          .split(/\b/)
          .map((word) => (word === old ? typed : word))
          .join(""),
  );
  return { name, path, text, edits: [[marked, typed]], wanted: lines.join("\n") };
}

export const CART = `function checkout(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price * item.count;
  }
  console.log("paid", sum);
  return Math.round(sum * 100) / 100;
}
`;

const CALLS = `export function save(user, db) {
  db.put(user.id, user);
}

function register(form, db, log) {
  save(form.user, db);
  save(adminOf(form, 1), db);
}
`;

export const CASES: Case[] = [
  rename("a local variable", "cart.js", CART, "let ⟦sum⟧", "total"),
  rename(
    "a parameter",
    "mean.py",
    `def mean(xs):\n    if not xs:\n        raise ValueError("empty")\n    return sum(xs) / len(xs)\n`,
    "mean(⟦xs⟧)",
    "values",
  ),
  rename(
    "a function",
    "area.py",
    `def sq(x):\n    return x * x\n\n\ndef circle(r):\n    return 3.14 * sq(r)\n\n\nprint(sq(3) + 1)\n`,
    "def ⟦sq⟧",
    "square",
  ),
  rename(
    "a C variable",
    "count.c",
    `int count(const char *s) {\n  int n = 0;\n  while (*s++) {\n    n++;\n  }\n  return n;\n}\n`,
    "int ⟦n⟧ =",
    "length",
  ),
  rename(
    "a variable, but not its namesake in the next function",
    "two.js",
    `function first(list) {\n  const result = list[0];\n  return result;\n}\n\nfunction last(list) {\n  const result = list.at(-1); // own\n  return result; // own\n}\n`,
    "const ⟦result⟧",
    "head",
    /own/,
  ),
  {
    name: "a variable, begun at a use",
    path: "cart.js",
    text: CART,
    edits: [
      ["round(⟦sum⟧", "total"],
      ['"paid", ⟦sum⟧', "total"],
    ],
    wanted: CART.replaceAll("sum", "total"),
  },
  {
    name: "a name in its other cases",
    path: "user.js",
    text: `form.userId = 1;\nform.oldUserId = 2;\nform.newUserId = 3;\n`,
    edits: [
      [".⟦userId⟧", "accountId"],
      ["⟦oldUserId⟧", "oldAccountId"],
    ],
    wanted: `form.accountId = 1;\nform.oldAccountId = 2;\nform.newAccountId = 3;\n`,
  },
  {
    name: "a new argument, from the definition",
    path: "save.js",
    text: CALLS,
    edits: [["(user, db⟦⟧)", ", log"]],
    wanted: CALLS.replaceAll(", db) {\n  db", ", db, log) {\n  db").replaceAll(", db);", ", db, log);"),
  },
  {
    name: "a new typed argument, from the definition",
    path: "save.py",
    text: `def save(user: User) -> None:\n    store(user)\n\n\ndef register(form, db):\n    save(form.user)\n`,
    edits: [["user: User⟦⟧", ", db: Database"]],
    wanted: `def save(user: User, db: Database) -> None:\n    store(user)\n\n\ndef register(form, db):\n    save(form.user, db)\n`,
  },
  {
    name: "a new argument, from a call",
    path: "draw.py",
    text: `def show(screen, theme):\n    draw(screen, title)\n    draw(screen, menu.items[0])\n    draw(screen, footer(1, 2))\n`,
    edits: [["title⟦⟧", ", theme"]],
    wanted: `def show(screen, theme):\n    draw(screen, title, theme)\n    draw(screen, menu.items[0], theme)\n    draw(screen, footer(1, 2), theme)\n`,
  },
  {
    name: "a list whose items gain values",
    path: "colour.ts",
    text: `enum Colour {\n  Red,\n  Green,\n  DarkBlue,\n  Yellow,\n}\n`,
    edits: [
      ["Red⟦⟧", ' = "red"'],
      ["Green⟦⟧", ' = "green"'],
    ],
    wanted: `enum Colour {\n  Red = "red",\n  Green = "green",\n  DarkBlue = "darkBlue",\n  Yellow = "yellow",\n}\n`,
  },
  {
    name: "a list of pairs that becomes a dictionary",
    path: "ports.py",
    text: `PORTS = {\n    ("http", 80),\n    ("https", 443),\n    ("ssh", 22),\n    ("smtp", 25),\n}\n`,
    edits: [
      ['⟦("http", 80)⟧', '"http": 80'],
      ['⟦("https", 443)⟧', '"https": 443'],
    ],
    wanted: `PORTS = {\n    "http": 80,\n    "https": 443,\n    "ssh": 22,\n    "smtp": 25,\n}\n`,
  },
  {
    name: "an idiom with parts that vary",
    path: "has.js",
    text: `if (names.indexOf(name) !== -1) a();\nif (ids.indexOf(user.id) !== -1) b();\nif (tags.indexOf("new") !== -1) c();\n`,
    edits: [
      ["names.⟦indexOf(name) !== -1⟧", "includes(name)"],
      ["ids.⟦indexOf(user.id) !== -1⟧", "includes(user.id)"],
    ],
    wanted: `if (names.includes(name)) a();\nif (ids.includes(user.id)) b();\nif (tags.includes("new")) c();\n`,
  },
  {
    name: "lines that are removed",
    path: "debug.js",
    text: `load();\nconsole.log("one");\nparse();\nconsole.log("two", 2);\nrun();\nconsole.log("three");\nend();\n`,
    edits: [
      ['⟦console.log("one");\n⟧', ""],
      ['⟦console.log("two", 2);\n⟧', ""],
    ],
    wanted: `load();\nparse();\nrun();\nend();\n`,
  },
  {
    name: "a line that is added after each of a kind",
    path: "files.py",
    text: `first = open("a")\nuse(first)\nsecond = open("b")\nuse(second)\nthird = open("c")\nuse(third)\n`,
    edits: [
      ["use(first)⟦⟧", "\nfirst.close()"],
      ["use(second)⟦⟧", "\nsecond.close()"],
    ],
    wanted: `first = open("a")\nuse(first)\nfirst.close()\nsecond = open("b")\nuse(second)\nsecond.close()\nthird = open("c")\nuse(third)\nthird.close()\n`,
  },
  ...(
    [
      ["one value that is corrected", "retries = 3\nworkers = 3\nlevel = 3\n", "retries = ⟦3⟧", "5"],
      [
        "one use of the wrong variable",
        "def area(width, height):\n    inner = width * width\n    edge = 2 * width\n    return inner + edge + height\n",
        "width * ⟦width⟧",
        "height",
      ],
      ["one operator", "if index < len(rows):\n    step()\nwhile tries < limit:\n    wait()\n", "index ⟦<⟧", "<="],
      ["a new line of code", "load(a)\nload(b)\nload(c)\n", "load(a)⟦⟧", "\nprint(ready)"],
    ] as const
  ).map(([name, text, marked, typed]): Case => {
    const wanted = text.replace(marked.replace(/[⟦⟧]/g, ""), marked.replace(/⟦[^⟦⟧]*⟧/, typed));
    return { name: `nothing after ${name}`, path: "one.py", text, edits: [[marked, typed]], wanted };
  }),
];
