// Every match that the examples find while other projects' releases are replayed, with whether it was right.
import { seededRandom } from "../../src/decoding/random";
import { matchesIn, type Match } from "../../src/nextEdit/byExample";
import { EditHistory, type Example } from "../../src/nextEdit/history";
import { packageSources } from "../corpus";
import { languageOfPath } from "../../src/text/languages";
import { scriptsBetween, tabsBeside, type Script } from "./script";

export interface Lesson {
  readonly project: string;
  readonly examples: readonly Example[];
  readonly isFileDone: boolean;
  readonly matches: readonly (Match & { readonly isRight: boolean })[];
}

/** None of them is among the benchmark's own. */
const PROJECTS: [prefix: string, folder: string, languageId: string, versions: string][] = [
  ["mobx@", "src", "typescript", "6.0.0 6.1.0 6.3.0 6.10.0 6.13.0"],
  ["rxjs@", "src", "typescript", "7.4.0 7.5.0"],
  ["@tanstack/query-core@", "src", "typescript", "5.0.0 5.17.0 5.59.0"],
  ["undici@", "lib", "javascript", "6.10.0 6.13.0 6.16.0 6.19.0"],
  ["fastify@", "lib", "javascript", "4.10.0 4.20.0 4.28.0 5.0.0"],
  ["express@", "lib", "javascript", "4.17.0 4.18.0 4.21.0 5.0.0 5.1.0"],
  ["canvas@", "src", "cpp", "2.7.0 2.8.0 2.9.0 2.10.0 2.11.0"],
  ["sqlite3@", "src", "cpp", "5.0.0 5.0.3 5.1.0 5.1.7"],
  ["click==", "click", "python", "8.0.0 8.0.4 8.1.0 8.1.7"],
  ["flask==", "flask", "python", "2.1.0 2.2.0 2.3.0 3.0.0"],
  ["httpx==", "httpx", "python", "0.23.0 0.24.0 0.25.0 0.26.0 0.27.0"],
  ["rich==", "rich", "python", "12.5.0 13.0.0 13.4.0 13.7.0"],
  ["urllib3==", "urllib3", "python", "2.0.2 2.1.0 2.2.0 2.3.0"],
];

export function* lessons(): Generator<Lesson> {
  const random = seededRandom(1);
  for (const [project, folder, languageId, versions] of PROJECTS) {
    const releases = versions.split(" ").map((version) => packageSources(project + version, folder, languageId));
    for (const [i, release] of releases.slice(1).entries()) {
      const scripts = scriptsBetween(releases[i], release);
      const history = new EditHistory();
      for (const script of scripts) {
        // People also begin in the middle of a file, and then what lies above is still to come.
        const first = random() < 0.3 ? Math.floor(random() * script.steps.length) : 0;
        const steps = [...script.steps.slice(first), ...script.steps.slice(0, first)].filter(({ isDone }) => !isDone);
        for (const [count, step] of steps.entries()) {
          const edit = script.editFor(step);
          history.note(fileOf(script), edit, "user");
          script.finish(step);
          if (count >= MAX_LESSONS_A_FILE || history.latestExamples.length === 0) continue;
          const { examples } = history;
          const matches = [script, ...tabsBeside(script, scripts)].flatMap((each) =>
            matchesIn(fileOf(each), each === script ? edit.offset + edit.text.length : undefined, examples).map(
              (match) => {
                const { file, start, end, after } = match;
                const result = file.text.slice(0, start) + after + file.text.slice(end);
                return { ...match, isRight: each.stepsGiving(result) !== undefined };
              },
            ),
          );
          yield { project, examples, isFileDone: count === steps.length - 1, matches };
        }
      }
    }
  }
}

const fileOf = ({ path, text }: Script) => ({ uri: path, path, languageId: languageOfPath(path), text });

/** One sweeping change would otherwise outweigh many small ones. */
const MAX_LESSONS_A_FILE = 40;
