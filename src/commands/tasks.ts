// What each palette command asks of a model, and what becomes of the answer. The commands share everything else.
import type { Outline } from "../protocol/outline";
import { messageIn } from "./commitCommand";
import { inStyleOf } from "./commitStyle";
import { addDocumentation, documentationStyle, refuseIfDocumented } from "./documentation";
import { placementOf, type Selection } from "./placement";

/** The code that a task works on, without its common indentation and with LF line ends. */
export interface Subject {
  readonly code: string;
  readonly languageId: string;
  readonly path: string;
  readonly outline?: Outline;
}

export interface Task {
  readonly title: string;
  /** What the answer is to the subject: its new form, something to put in it or beside it, or code at the cursor. */
  readonly writes: "rewrite" | "addition" | "insertion";
  /** Whether the selection is to come with what the syntax tree says of its place. */
  readonly needsOutline?: boolean;
  /** Gives the selection that the model is to see. */
  prepare?(selection: Selection): Selection;
  /** Throws if the task makes no sense on this selection. */
  check?(selection: Selection): void;
  /** `input` is the user's instruction, or the problem to be fixed. */
  request(input: string, subject: Subject): string;
  /** How an instruct model's answer is begun. Having said what it changed, a small model is less apt to only copy. */
  preamble?(input: string): string;
  /** The language of the answer's fence, and the words that the answer is started with and stopped at. */
  answer?(subject: Subject): { readonly languageId?: string; readonly start?: string; readonly stop?: string };
  /** Turns the answer into the final text. For a commit message, `input` is the first lines of recent messages. */
  finish?(answer: string, subject: Subject, input: string): string;
  readonly maxTokens?: number;
  /** Shows a base model what is meant. */
  readonly example: {
    readonly languageId: string;
    readonly code: string;
    readonly input: string;
    readonly answer: string;
  };
}

const AREA = "def area(r):\n    return 3.14 * r * r";

export const TASKS = {
  generate: {
    title: "Generate Code",
    writes: "insertion",
    needsOutline: true,
    request: (input, { code, languageId }) =>
      code === "" ? `Write ${languageId} code: ${input}` : `Write only the new code that comes next: ${input}`,
    maxTokens: 512,
    example: { languageId: "python", code: "", input: "a function for the area of a circle", answer: AREA },
  },
  edit: {
    title: "Edit Selection",
    writes: "rewrite",
    request: (input) => `Rewrite the code with this change: ${input}`,
    preamble: (input) => `Here is the code, changed to ${input}:`,
    example: {
      languageId: "python",
      code: AREA,
      input: "rename r to radius",
      answer: "def area(radius):\n    return 3.14 * radius * radius",
    },
  },
  fix: {
    title: "Fix This Problem",
    writes: "rewrite",
    request: (input) => `Rewrite the code so that this problem is fixed: ${input}`,
    preamble: () => "Here is the code with the problem fixed:",
    example: {
      languageId: "python",
      code: AREA.replace("r * r", "r * rr"),
      input: '"rr" is not defined',
      answer: AREA,
    },
  },
  document: {
    title: "Write Documentation Comment",
    writes: "addition",
    request: () => "Write a short documentation comment that says what the code does.",
    answer: ({ languageId }) => documentationStyle(languageId),
    needsOutline: true,
    check: refuseIfDocumented,
    finish: addDocumentation,
    maxTokens: 200,
    example: {
      languageId: "python",
      code: AREA,
      input: "",
      answer: '"""Return the area of a circle with radius r."""',
    },
  },
  tests: {
    title: "Write Tests",
    writes: "addition",
    request: (_input, { path }) => `Write a few unit tests for this code from ${path}. Import it; do not repeat it.`,
    needsOutline: true,
    prepare: withHeaders,
    answer: (subject) => ({ start: openingOfTests(subject) }),
    maxTokens: 640,
    example: {
      languageId: "python",
      code: AREA,
      input: "",
      answer:
        "from shapes import area\n\n\ndef test_unit_circle():\n    assert area(1) == 3.14\n\n\ndef test_point():\n    assert area(0) == 0",
    },
  },
  commit: {
    title: "Write Commit Message",
    writes: "addition",
    request: () => "Write a one-line commit message, in the imperative, that says what this change does.",
    // Left to itself, a small model copies the diff.
    answer: () => ({ languageId: "sh", start: 'git commit -m "', stop: "\n" }),
    finish: (answer, { code }, recent) => inStyleOf(recent.match(/.+/g) ?? [], messageIn(answer), code),
    maxTokens: 60,
    example: {
      languageId: "diff",
      code: "shapes.py\n def area(r):\n-    return 3.14 * r * r\n+    return math.pi * r * r",
      input: "",
      answer: 'git commit -m "Use math.pi for the area of a circle"',
    },
  },
} satisfies Record<string, Task>;

/** A model that is started inside the first test cannot stop at the imports, or write the code out again. */
function openingOfTests({ outline, languageId, path }: Subject): string {
  const { name, isDefault } = outline?.topLevel ?? {};
  const file = path.slice(path.lastIndexOf("/") + 1);
  const module = file.slice(0, Math.max(0, file.lastIndexOf(".")));
  if (languageId === "python")
    return `${name && /^[a-z]\w*$/i.test(module) ? `from ${module} import ${name}\n\n\n` : ""}def test`;
  if (!/^(java|type)script/.test(languageId)) return "";
  return `${name && module ? `import ${isDefault ? name : `{ ${name} }`} from "./${module}";\n\n` : ""}test(`;
}

/** Puts the headers of the enclosing classes and functions above the code, since a method is reached only through them. */
function withHeaders(selection: Selection): Selection {
  const text = [...(selection.outline?.headers ?? []), selection.text].join("\n");
  return { ...selection, text: placementOf({ ...selection, text }).code };
}
