// Which files are kept from the models: by name, by the user's globs, and through real links.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exclusionIn, mayBeContext } from "../../src/workspace/privacy/exclusions";
import { globMatcher } from "../../src/workspace/privacy/globs";
import { isSecret } from "../../src/workspace/privacy/secrets";
import { diskFiles } from "../../src/storage/diskFiles";
import { scratchFolder } from "../fixtures/engine";

const names = (text: string) => text.trim().split(/\s+/);
const SECRETS = names(`
  .env app/.env.local prod.env .env-prod .envrc .dev.vars .env.js .env/keys.js .secrets/keys.js .envs/production/django
  .ssh/config .aws/credentials .kube/config .docker/config.json .npmrc .netrc _netrc .pgpass .vault-token
  keys/ID_RSA id_ed25519_work tls/server.PEM server.key terraform.tfstate prod.tfvars prod.auto.tfvars.json
  gcp-credentials.json credentials k8s/secrets.yaml secrets.prod.yaml secret-prod.yml appsecrets.json api_key.txt
  secrets/db.yml secrets/db_password secrets/prod/db.pass credentials/token config/credentials.yml.enc passwords.txt
  kubeconfig kubeconfig.yaml kubeconfig-prod prod.kubeconfig client_secret_1.apps.json
  project-1a2b3c4d5e6f.json my-app-402113-012345678901.json serviceAccountKey.json service-account.prod.json sa-key.json
  shop-firebase-adminsdk-x1y2z-0a1b2c3d4e.json
`);
const ORDINARY = names(`
  src/env.ts env.d.ts vite-env.d.ts environment.py src/secrets.ts src/credentials.ts keyboard.key.ts monkey.js
  secrets/manager.go secrets/README.md secrets/Makefile secrets/main.tf pkg/kubeconfig/loader.go kubeconfig.go
  docs/secrets.md secretary.json secrets-manager/package.json bin/rotate-secrets locales/password.json hotkey.json
  templates/serviceaccount.yaml main.1a2b3c4d5e6f.js a50e8400-e29b-41d4-a716-446655440000.json package.json copy.ts
  backup/old.py Dockerfile tokens.json
`);
const COPIES: ((stem: string, extension: string) => string)[] = [
  ...names("~ .~1~ .bak .BAK2 .backup .orig .old _old .save .swp .1 .2024-05-01 .1714560000.backup .bak.old~").map(
    (suffix) => (stem, extension) => stem + extension + suffix,
  ),
  ...[" copy", " copy 2", " - Copy", " - Copy (2)", " (1)", "(1)", "-backup", ".old"].map(
    (mark) => (stem, extension) => stem + mark + extension,
  ),
  (stem, extension) => `#${stem}${extension}#`,
  (stem, extension) => `Copy of ${stem}${extension}`,
];
const withCopies = (path: string) => {
  const start = path.lastIndexOf("/") + 1;
  const dot = path.lastIndexOf(".");
  const end = dot > start ? dot : path.length;
  return [path, ...COPIES.map((copy) => path.slice(0, start) + copy(path.slice(start, end), path.slice(end)))];
};

test.each(SECRETS)("%s is a secret, and so are its backups and copies", (path) => {
  expect(withCopies(path).filter((each) => !isSecret(`/project/${each}`, "/project"))).toEqual([]);
});

test.each(ORDINARY)("%s is no secret, nor are its backups and copies", (path) => {
  expect(withCopies(path).filter((each) => isSecret(`/project/${each}`, "/project"))).toEqual([]);
});

test.each([
  ["/work/prod.env/app/config.json", "/work/prod.env/app", false],
  ["/work/prod.env/config.json", "/work/prod.env", false],
  ["/work/secrets/app/config.json", "/work/secrets/app", false],
  ["/work/prod.env/app/main.js", undefined, false],
  ["/work/secrets/db", "/work/secrets", true],
  ["/run/secrets/prod/db", undefined, true],
  ["/home/a/.ssh/config", "/home/a/.ssh", true],
  ["/home/a/.aws/sso/cache/1.json", "/home/a/.aws/sso", true],
  ["/home/a/.ssh.bak/config", undefined, true],
  ["/etc/tls/server.key.before-renewal", undefined, true],
  ["C:\\Users\\a\\.aws\\config", undefined, true],
])("%s in the project %s is a secret: %s", (path, project, expected) => {
  expect(isSecret(path, project)).toBe(expected);
});

test.each([
  [["*.sql"], "db/dump.sql", true],
  [["private/"], "a/private/b/c.ts", true],
  [["./src/{a,b}/**"], "src/b/.x", true],
  [["my notes/*"], "my notes/é.md", true],
  [["*.sql", "!dump.sql"], "dump.sql", true],
  [["*.@(sql|csv)"], "a.csv", true],
  [["(a|b)/[0-9].ts"], "b/1.ts", true],
  [["app/\\(admin\\)/**"], "app/(admin)/page.tsx", true],
  [["app/(admin)/**"], "app/(admin)/users/page.tsx", true],
  [["app/(admin)/**"], "app/(shop)/page.tsx", false],
  [["app/[id]/**"], "app/[id]/page.tsx", true],
  [["app/[[...slug]]/*.{ts,tsx}"], "app/[[...slug]]/page.tsx", true],
  [["app/{(admin),(auth)}/v[0-9]"], "app/(auth)/v2/page.tsx", true],
  [["{{cookiecutter.name}}/**"], "{{cookiecutter.name}}/a.py", true],
  [["src\\private"], "src/private/a.ts", true],
  [["src\\private"], "src/public/a.ts", false],
  [[".\\app\\(admin)\\[id]\\*.tsx"], "app/(admin)/[id]/page.tsx", true],
  [["${workspaceFolder}/src//private/"], "src/private/a.ts", true],
  [["caf\u00e9"], "cafe\u0301/a.ts", true],
  [["!dump.sql"], "other.sql", false],
  [["", " "], "a.ts", false],
  [[], "a.ts", false],
])("the globs %j on %s: %s", (globs, path, isMatched) => {
  expect(globMatcher(globs)(path)).toBe(isMatched);
});

test("any folder is excluded by its own path, with either separator", () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab1()[]{}!@+|$^&#,.-_' "), minLength: 1, maxLength: 8 });
  const folders = fc.array(
    name.filter((each) => each === each.trim() && /[^.]/.test(each)),
    { minLength: 1, maxLength: 3 },
  );
  fc.assert(
    fc.property(folders, fc.constantFrom("/", "\\"), (names, separator) =>
      globMatcher([names.join(separator)])(`${names.join("/")}/file.ts`),
    ),
    { seed: 1050800479, numRuns: 1000 },
  );
});

describe.skipIf(process.platform === "win32")("through links", () => {
  const scratch = scratchFolder();

  /** "a -> b" is a link. The workspace is `folder`, by default `app`. */
  function layOut(entries: string[], globs: string[] = [], folder = "app") {
    const top = realpathSync(mkdtempSync(scratch("case ")));
    const add = (entry: string) => {
      const [name, target] = entry.split(" -> ");
      mkdirSync(dirname(join(top, name)), { recursive: true });
      rmSync(join(top, name), { force: true });
      if (target) symlinkSync(target.replace(/^\//, `${top}/`), join(top, name));
      else writeFileSync(join(top, name), name.endsWith(".gitignore") ? "build/\n" : "");
    };
    entries.forEach(add);
    const files = { ...diskFiles, env: { HOME: top } };
    const workspace = { files, folders: [join(top, folder)], globsOf: () => globs };
    const judge = async (name: string) => {
      const path = join(top, folder, name);
      return [await exclusionIn(workspace, path), await mayBeContext(workspace, path)];
    };
    return { add, judge };
  }

  test.each([
    ["a plain file", ["app/a.js"], "a.js", undefined, true],
    ["a link to a plain file", ["app/b.js", "app/a.js -> b.js"], "a.js", undefined, true],
    ["a link to a secret", ["app/.env", "app/a.js -> .env"], "a.js", "secret", false],
    ["a secret's name on a link", ["app/a.js", "app/.env -> a.js"], ".env", "secret", false],
    ["the middle of a chain", ["app/b.js", "app/.env -> b.js", "app/a.js -> /app/.env"], "a.js", "secret", false],
    ["a linked store of keys", [".ssh/config", "app/lib -> ../.ssh"], "lib/config", "secret", false],
    ["`..` after a link", [".aws/x/y", ".aws/z", "app/l -> /.aws/x", "app/a.js -> l/../z"], "a.js", "secret", false],
    ["a link to a secret that is gone", ["app/a.js -> .env"], "a.js", "secret", false],
    ["a loop", ["app/a.js -> b.js", "app/b.js -> a.js"], "a.js", "secret", false],
    ["a file that is gone", ["app/a.js"], "old/b.js", undefined, true],
    ["a file whose folder is now a file", ["app/old"], "old/b.js", undefined, true],
    ["a link to an excluded file", ["app/private/b.js", "app/lib -> private"], "lib/b.js", "excluded", false],
    ["a link to an excluded place", ["notes/b.js", "app/a.js -> /notes/b.js"], "a.js", "excluded", false],
    ["a folder outside", ["app-2/b.js", "app/lib -> ../app-2"], "lib/b.js", undefined, false],
    [
      "a link to an ignored file",
      ["app/.gitignore", "app/build/b.js", "app/a.js -> build/b.js"],
      "a.js",
      undefined,
      false,
    ],
  ])("%s", async (_name, entries, name, exclusion, isContext) => {
    expect(await layOut(entries, ["private", "~/notes"]).judge(name)).toEqual([exclusion, isContext]);
  });

  test("a workspace that is opened through a link works, whatever lies above it", async () => {
    const real = "private/prod.env/app";
    const entries = [`${real}/a.json`, `${real}/.env`, `${real}/b.js -> .env`, `opened -> ${real}`];
    const { judge } = layOut(entries, ["private"], "opened");
    expect(await judge("a.json")).toEqual([undefined, true]);
    expect(await judge("b.js")).toEqual(["secret", false]);
  });

  test("a link that is pointed elsewhere is judged anew", async () => {
    const { add, judge } = layOut(["app/b.js", "app/.env", "app/a.js -> b.js"]);
    expect(await judge("a.js")).toEqual([undefined, true]);
    add("app/a.js -> .env");
    expect(await judge("a.js")).toEqual(["secret", false]);
  });

  test("judging a file does not wait for the event loop", async () => {
    const folders = [scratch()];
    const turn = new Promise((resolve) => setImmediate(resolve, "the loop turned"));
    const exclusion = exclusionIn({ files: diskFiles, folders, globsOf: () => ["*.js"] }, scratch("a.js"));
    expect(await Promise.race([turn, exclusion])).toBe("excluded");
  });
});

test.each([
  ...[
    "secrets.sh",
    "prod.env.sh",
    "env.production",
    ".flaskenv",
    ".env2",
    "server.pem1",
    "passwords.yml",
    "token.json",
  ],
  ...["db-password", "deploy-key", "privkey.txt", "kube.config", "auth.json", "local.settings.json", ".yarnrc.yml"],
])("%s is secret too", (name) => expect(isSecret(`/p/${name}`, "/p")).toBe(true));

test.each(["scripts/reset_password", "packages/credentials/package.json", "tokenizer.json", "tokens.json", "build.sh"])(
  "%s holds no secret",
  (name) => expect(isSecret(`/p/${name}`, "/p")).toBe(false),
);

test.each([
  ["src/**.sql", "src/a/b.sql"],
  ["*.{sql, csv}", "a.csv"],
  ["*.sql, *.csv", "a.csv"],
  ["../shared/private", "/home/a/shared/private/x.ts"],
  ["${workspaceFolder}", "a/b.ts"],
  ["./", "b.ts"],
])("the entry %s is read as it was meant", (glob, path) => expect(globMatcher([glob])(path)).toBe(true));
