// Which files Draftline keeps away from: secrets and the user's own globs altogether, and git-ignored files as context.
import picomatch from "picomatch/posix";

export function isSecret(path: string): boolean {
  matchesSecrets ??= globMatcher(SECRETS);
  // Folders with these two names usually hold code.
  return matchesSecrets(path.replaceAll("\\", "/")) || /(^|\/)(credentials|secrets)$/i.test(path);
}

/** Each glob only adds: a leading "!" has no meaning, so no list can undo another. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.trim().replace(/^\.?\/|\/$/g, ""))
    .filter((glob) => glob !== "")
    .flatMap((glob) => [`**/${glob}`, `**/${glob}/**`]);
  const matches = picomatch(patterns, { dot: true, nocase: true, nonegate: true });
  return (path) => matches(path.replace(/^\/+/, ""));
}

/** `readRules` gives the text of an ignore file by its path in the project, or undefined if there is none. */
export async function isGitIgnored(
  path: string,
  readRules: (path: string) => Promise<string | undefined>,
): Promise<boolean> {
  const { default: ignore } = await import("ignore");
  const levels = [{ folder: "", rules: ignore().add((await readRules(".git/info/exclude")) ?? "") }];
  let folder = "";
  for (const name of path.split(/(?<=\/)/)) {
    levels.push({ folder, rules: ignore().add((await readRules(`${folder}.gitignore`)) ?? "") });
    folder += name;
    // Deeper rules override shallower ones, but nothing comes back from inside an ignored folder.
    const verdicts = levels.map((level) => level.rules.test(folder.slice(level.folder.length)));
    if (verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored) return true;
  }
  return false;
}

// Compiled on first use, to keep activation short.
let matchesSecrets: ((path: string) => boolean) | undefined;
const SECRETS = [
  ".{ssh,gnupg,aws,azure,kube}",
  ".docker/config.json",
  "id_{rsa,dsa,ecdsa,ed25519}*",
  "*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,gpg,tfvars,tfstate,ovpn}",
  "{.env,.env[._-]*,*.env,.envrc,.dev.vars}",
  ".{netrc,npmrc,pypirc,pgpass,htpasswd,git-credentials,my.cnf}",
  "{.credentials,.secrets,*credentials*.{json,yml,yaml,toml,ini,xml,csv,txt},*secret?(s).{json,yml,yaml,toml,ini,txt}}",
  "{secrets,credentials}/*.{json,yml,yaml,toml,ini,txt}",
  "{client_secret,service-account,service_account}*.json",
];
